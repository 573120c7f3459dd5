#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "dmebench/types.hpp"

namespace dmebench::os {

/// An InputError unless `path` is, or could be, an ordinary file that this process may replace.
void require_writable(const std::filesystem::path& path);

/// Keeps other runs from writing `path`. It ends with the process, so a killed run blocks nobody.
class WriteLock : Pinned {
 public:
  /// An InputError if another run holds the lock.
  explicit WriteLock(const std::filesystem::path& path);
  ~WriteLock();

  /// The same error, without taking the lock.
  static void require_free(const std::filesystem::path& path);

 private:
  std::filesystem::path name_;
  int descriptor_ = -1;
};

/// A file that grows just before a fixed ending, and is whole on the disk at every instant. Two hidden copies take
/// turns: the one that is not in view is extended, then linked and renamed into place. Failures are std::system_errors.
class GrowingFile : Pinned {
 public:
  GrowingFile(const std::filesystem::path& path, const std::string& start, std::string ending);
  ~GrowingFile();

  void append(std::string_view text);

 private:
  struct Copy {
    std::filesystem::path name;
    /// The bytes that it holds before the ending.
    std::size_t size = 0;
    std::string missing;
  };

  void publish(Copy& copy);
  void remove_copies() const;

  std::filesystem::path path_;
  std::filesystem::path staged_;
  std::string ending_;
  std::array<Copy, 2> copies_;
  std::size_t hidden_ = 0;
};

}  // namespace dmebench::os
