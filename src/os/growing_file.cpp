#include "os/growing_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>

#include "base/error.hpp"

namespace dmebench::os {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kReadWrite = 0666;

/// A symbolic link stays a link, and the file that it names is replaced.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : target;
}

fs::path hidden_beside(const fs::path& path, std::string_view suffix) {
  const fs::path target = resolved(path);
  return target.parent_path() / fmt::format(".{}.{}", target.filename().string(), suffix);
}

InputError cannot_write(const fs::path& path, int error) {
  return InputError("cannot write {}: {}", path.string(), std::strerror(error));
}

InputError in_use(const fs::path& path) {
  return InputError("another run is writing {}; wait for it, or name another file", path.string());
}

/// Zero, or the errno. It waits for the disk and closes the descriptor, since NFS may only report a full disk then.
int write_and_close(int descriptor, std::string_view text, std::size_t offset) {
  if (descriptor < 0) return errno;
  int error = 0;
  while (!text.empty() && error == 0) {
    const ssize_t written = pwrite(descriptor, text.data(), text.size(), static_cast<off_t>(offset));
    if (written < 0) {
      error = errno;
    } else {
      text.remove_prefix(written);
      offset += written;
    }
  }
  if (error == 0 && fsync(descriptor) != 0 && errno != EINVAL) error = errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  return error;
}

/// Not copy_file(), which fails where the mode cannot be set, as on some CIFS and 9p mounts.
std::error_code copy_bytes(const fs::path& from, const fs::path& to) {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(from, std::ios::binary).rdbuf())) return std::make_error_code(std::errc::io_error);
  std::error_code ignored;
  const auto mode = static_cast<mode_t>(fs::status(from, ignored).permissions()) & kReadWrite;
  const int descriptor = open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  return {write_and_close(descriptor, bytes.view(), 0), std::generic_category()};
}

bool still_named(int descriptor, const fs::path& name) {
  struct stat held{};
  struct stat named{};
  return fstat(descriptor, &held) == 0 && stat(name.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace

void require_writable(const fs::path& path) {
  if (path.empty()) throw InputError("the output file's name is empty");
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status) || !path.has_filename()) throw cannot_write(path, EISDIR);
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) throw InputError("cannot write {}: it is not an ordinary file", path.string());
    if (access(path.c_str(), W_OK) != 0) throw cannot_write(path, errno);
  }
  std::string probe = hidden_beside(path, "XXXXXX");
  const int error = write_and_close(mkstemp(probe.data()), "\n", 0);
  fs::remove(probe, ignored);
  if (error != 0) throw cannot_write(path, error);
}

WriteLock::WriteLock(const fs::path& path) : name_(hidden_beside(path, "lock")) {
  // A run that ends removes its lock file, perhaps between this one's opening and locking it.
  while (true) {
    descriptor_ = open(name_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, kReadWrite);
    if (descriptor_ < 0) throw cannot_write(path, errno);
    struct flock whole{.l_type = F_WRLCK};
    // Any other failure means a file system without locks, such as Lustre mounted with noflock.
    const bool taken = fcntl(descriptor_, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
    if (!taken && still_named(descriptor_, name_)) return;
    close(descriptor_);
    if (taken) throw in_use(path);
  }
}

WriteLock::~WriteLock() {
  unlink(name_.c_str());
  close(descriptor_);
}

void WriteLock::require_free(const fs::path& path) {
  const int descriptor = open(hidden_beside(path, "lock").c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  struct flock whole{.l_type = F_WRLCK};
  const bool taken = fcntl(descriptor, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
  close(descriptor);
  if (taken) throw in_use(path);
}

GrowingFile::GrowingFile(const fs::path& path, const std::string& start, std::string ending)
    : path_(resolved(path)),
      staged_(hidden_beside(path, "next")),
      ending_(std::move(ending)),
      copies_{{{.name = hidden_beside(path, "even")}, {.name = hidden_beside(path, "odd")}}} {
  // One of a killed run's copies is the file in view, so they must not be written again.
  remove_copies();
  try {
    append(start);
  } catch (const std::system_error&) {
    remove_copies();
    throw;
  }
}

GrowingFile::~GrowingFile() { remove_copies(); }

void GrowingFile::append(std::string_view text) {
  for (Copy& copy : copies_) copy.missing += text;
  publish(copies_.at(hidden_));
  hidden_ = 1 - hidden_;
}

void GrowingFile::publish(Copy& copy) {
  const int flags = O_WRONLY | O_CLOEXEC | (copy.size == 0 ? O_CREAT | O_EXCL : 0);
  const int failure = write_and_close(open(copy.name.c_str(), flags, kReadWrite), copy.missing + ending_, copy.size);
  std::error_code error(failure, std::generic_category());
  if (!error) {
    copy.size += std::exchange(copy.missing, {}).size();
    std::error_code absent;
    const fs::file_status old = fs::status(path_, absent);
    if (!absent) fs::permissions(copy.name, old.permissions(), absent);
    fs::create_hard_link(copy.name, staged_, error);
    if (error) error = copy_bytes(copy.name, staged_);  // FAT and some network shares have no links
  }
  if (!error) fs::rename(staged_, path_, error);
  // The new name must be on the disk before the copy that the old one stood for is written again.
  if (!error) write_and_close(open(path_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "", 0);
  if (error) throw std::system_error(error, "cannot write " + path_.filename().string());
}

void GrowingFile::remove_copies() const {
  for (const fs::path& name : {copies_[0].name, copies_[1].name, staged_}) unlink(name.c_str());
}

}  // namespace dmebench::os
