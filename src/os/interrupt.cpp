#include "os/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <initializer_list>
#include <string_view>
#include <tuple>

#include "base/error.hpp"

namespace dmebench::os {
namespace {

constexpr unsigned kSecondsToStop = 10;

std::atomic<bool> signalled{false};
std::atomic<bool> is_speaker{true};

void note_interrupt(int /*signal*/) {
  // The others wait longer, or the launcher would kill the speaker when the first of them ended.
  if (!signalled.exchange(true)) alarm(is_speaker ? kSecondsToStop : kSecondsToStop + 2);
}

void give_up(int /*signal*/) {
  constexpr std::string_view kWords =
      "dmebench: the run did not stop when it was interrupted; one of the algorithm's handlers may never return\n";
  if (is_speaker) std::ignore = write(STDERR_FILENO, kWords.data(), kWords.size());
  _exit(static_cast<int>(Exit::incomplete));
}

}  // namespace

void catch_interrupts(bool speaks) {
  is_speaker = speaks;
  struct sigaction action{};
  action.sa_flags = SA_RESTART;
  action.sa_handler = give_up;
  sigaction(SIGALRM, &action, nullptr);
  action.sa_handler = note_interrupt;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) sigaction(signal, &action, nullptr);
}

bool interrupted() { return signalled.load(std::memory_order_relaxed); }

}  // namespace dmebench::os
