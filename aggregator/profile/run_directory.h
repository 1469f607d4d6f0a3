#pragma once

#include <cstdint>
#include <string>

// The names inside a run directory.
namespace waitscope::profile {

inline constexpr const char* kProfileName = "profile.wsp";
inline constexpr const char* kTextReportName = "report.txt";
inline constexpr const char* kHtmlReportName = "report.html";
inline constexpr const char* kSnapshotsName = "snapshots";
inline constexpr const char* kTraceName = "traces";  // The folder, and the stem of OTF2's files.
inline constexpr const char* kTraceAnchorName = "traces.otf2";

inline std::string snapshot_path(const std::string& directory, std::uint32_t rank) {
  return directory + "/" + kSnapshotsName + "/rank-" + std::to_string(rank) + ".wsp";
}

}  // namespace waitscope::profile
