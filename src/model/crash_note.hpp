#pragma once

#include <string_view>

namespace dmebench {

/// While one exists, a crash of the process says which point was running, and then takes its usual course.
class CrashNote {
 public:
  explicit CrashNote(std::string_view point);
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
  ~CrashNote();
};

}  // namespace dmebench
