#include "os/crash_note.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>
#include <string>
#include <tuple>

namespace dmebench::os {
namespace {

constexpr std::array kCrashes{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

std::array<struct sigaction, kCrashes.size()> usual_actions;
/// A crash is handled in the thread that caused it.
thread_local std::string crash_words;
std::mutex notes_lock;
int notes = 0;

void restore_usual_actions() {
  for (std::size_t at = 0; at < kCrashes.size(); ++at) sigaction(kCrashes[at], &usual_actions[at], nullptr);
}

void tell_of_crash(int signal) {
  std::ignore = write(STDERR_FILENO, crash_words.data(), crash_words.size());
  restore_usual_actions();
  raise(signal);
}

}  // namespace

CrashNote::CrashNote(std::string_view point) {
  crash_words = fmt::format("dmebench: the program crashed while it ran {}\n", point);
  const std::scoped_lock lock(notes_lock);
  if (notes++ > 0) return;
  struct sigaction action{};
  action.sa_handler = tell_of_crash;
  for (std::size_t at = 0; at < kCrashes.size(); ++at) sigaction(kCrashes[at], &action, &usual_actions[at]);
}

CrashNote::~CrashNote() {
  crash_words.clear();
  const std::scoped_lock lock(notes_lock);
  if (--notes == 0) restore_usual_actions();
}

}  // namespace dmebench::os
