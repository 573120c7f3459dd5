#pragma once

namespace dmebench::os {

/// From here on, INT, TERM and USR1 set the flag that interrupted() reads. A process that is still there ten seconds
/// later is stuck, and ends itself. Of the ranks of a launch, only one `speaks` of that.
void catch_interrupts(bool speaks = true);
bool interrupted();

}  // namespace dmebench::os
