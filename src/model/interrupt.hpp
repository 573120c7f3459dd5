#pragma once

namespace dmebench {

/// From here on, INT, TERM and USR1 only set the flag that interrupted() reads.
void catch_interrupts();
bool interrupted();

}  // namespace dmebench
