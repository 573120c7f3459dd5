#pragma once

namespace dmebench::detail {

/// Whether the program has an algorithm of its user's, of which dmebench's commit says nothing.
inline bool has_outside_algorithms = false;

/// Each registration calls it. It has internal linkage, since its body depends on who compiles the file.
static inline void note_origin() {
#ifndef DMEBENCH_BUILT_IN
  has_outside_algorithms = true;
#endif
}

}  // namespace dmebench::detail
