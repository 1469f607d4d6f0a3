#pragma once

#include <string>

namespace waitscope::trace::otf2 {

// Writes one rank's event files and its part's tables, from the tables of handover.h at this path.
// Where the disk cannot hold it all, it writes a beginning that fits. Throws if nothing does.
void write_rank_events(const std::string& handover_path);

}  // namespace waitscope::trace::otf2
