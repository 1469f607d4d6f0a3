#pragma once

#include <string>

namespace waitscope::trace {

// What a path that the user gave leads to. At least one of the two is set.
struct RunFiles {
  std::string profile;  // A run directory or a profile file; empty for a trace that has none.
  std::string anchor;   // OTF2's anchor file; empty if there is no trace.
};

// Takes a run directory, a profile, any file of a trace, or a folder that holds one trace. Throws
// if a folder holds none or several.
RunFiles find_run_files(const std::string& path);

}  // namespace waitscope::trace
