#pragma once

#include <string_view>

#include "dmebench/types.hpp"

namespace dmebench::os {

/// While one exists, a crash of the process says which point was running, and then takes its usual course.
class CrashNote : Pinned {
 public:
  explicit CrashNote(std::string_view point);
  ~CrashNote();
};

}  // namespace dmebench::os
