#include "model/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace dmebench {
namespace {

std::atomic<bool> signalled{false};

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { signalled = true; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) sigaction(signal, &action, nullptr);
}

bool interrupted() { return signalled.load(std::memory_order_relaxed); }

}  // namespace dmebench
