#include "reports/trace/import/run_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "aggregator/profile/run_directory.h"

namespace waitscope::trace {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAnchorExtension = ".otf2";

bool is_run_directory(const fs::path& folder) {
  return fs::exists(folder / profile::kProfileName) ||
         fs::is_directory(folder / profile::kSnapshotsName);
}

std::string own_anchor(const fs::path& folder) {
  const fs::path anchor = folder / profile::kTraceAnchorName;
  return fs::exists(anchor) ? anchor.string() : "";
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

RunFiles of_anchor(const fs::path& anchor) {
  const fs::path folder = folder_of(anchor);
  const bool has_profile =
      anchor.filename() == profile::kTraceAnchorName && is_run_directory(folder);
  return {has_profile ? folder.string() : "", anchor};
}

// Sorted.
std::vector<fs::path> entries_of(const fs::path& folder, auto is_wanted) {
  std::vector<fs::path> entries;
  std::ranges::copy_if(fs::directory_iterator(folder), std::back_inserter(entries), is_wanted);
  std::ranges::sort(entries);
  return entries;
}

bool is_anchor(const fs::path& file) {
  return file.extension() == kAnchorExtension && fs::is_regular_file(file);
}

bool is_event_file(const fs::path& file) { return file.extension() == ".evt"; }

// An archive's folder of events and its definitions lie beside its anchor, under the same name.
fs::path anchor_beside(const fs::path& stem) {
  return (stem / "").parent_path() += kAnchorExtension;
}

// Says what the folder has instead of a run.
std::string lack_of(const fs::path& folder) {
  if (fs::is_empty(folder)) return "it is empty, as if the run died before its first snapshot";
  const auto is_open_folder = [](const fs::path& entry) {
    return access((entry / ".").c_str(), R_OK) == 0;
  };
  for (const fs::path& inner : entries_of(folder, is_open_folder)) {
    if (is_run_directory(inner) || !entries_of(inner, is_anchor).empty())
      return fmt::format("did you mean {}?", inner.string());
    // Score-P makes this folder at the start, and fills it at the end.
    if (inner.filename() == "traces" || !entries_of(inner, is_event_file).empty()) {
      return fmt::format("it lacks {}, which is written only if the traced program ends normally",
                         anchor_beside(inner).filename().string());
    }
  }
  if (fs::exists(folder / "scorep.cfg") || fs::exists(folder / "profile.cubex"))
    return "Score-P writes a trace only with SCOREP_ENABLE_TRACING=true";
  return fmt::format("it has no {}, no snapshots and no {} file", profile::kProfileName,
                     kAnchorExtension);
}

RunFiles of_folder(const fs::path& folder) {
  if (is_run_directory(folder)) return {folder, own_anchor(folder)};
  const std::vector<fs::path> anchors = entries_of(folder, is_anchor);
  if (anchors.size() > 1) {
    throw std::runtime_error(fmt::format("{} holds {} traces; name one, such as {}",
                                         folder.string(), anchors.size(),
                                         anchors.front().string()));
  }
  if (!anchors.empty()) return {"", anchors.front()};
  if (is_anchor(anchor_beside(folder))) return of_anchor(anchor_beside(folder));
  throw std::runtime_error(
      fmt::format("{} is not a run directory or a trace: {}", folder.string(), lack_of(folder)));
}

}  // namespace

RunFiles find_run_files(const std::string& path) {
  if (path.empty()) throw std::runtime_error("the name of the run directory is empty");
  const fs::path given = path;
  if (fs::is_directory(given)) return of_folder(given);
  if (given.extension() == kAnchorExtension) return of_anchor(given);
  if (given.extension() == ".def" || is_event_file(given)) {
    for (const fs::path& stem : {fs::path(given).replace_extension(), folder_of(given)}) {
      if (is_anchor(anchor_beside(stem))) return of_anchor(anchor_beside(stem));
    }
  }
  if (given.extension() == ".cubex") {
    throw std::runtime_error(
        path + " is a Cube profile; of other tools' files, Waitscope reads only OTF2 traces");
  }
  return {path, given.filename() == profile::kProfileName ? own_anchor(folder_of(given)) : ""};
}

}  // namespace waitscope::trace
