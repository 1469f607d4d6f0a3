#include "reports/trace/import/run_files.h"

#include <fmt/core.h>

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

RunFiles of_folder(const fs::path& folder) {
  if (is_run_directory(folder)) return {folder, own_anchor(folder)};
  std::vector<std::string> anchors;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == kAnchorExtension && entry.is_regular_file())
      anchors.push_back(entry.path());
  }
  std::ranges::sort(anchors);
  if (anchors.size() > 1) {
    throw std::runtime_error(fmt::format("{} holds {} traces; name one, such as {}",
                                         folder.string(), anchors.size(), anchors.front()));
  }
  if (!anchors.empty()) return {"", anchors.front()};
  // The folder of an archive's events lies beside its anchor, and the shell completes to it first.
  const fs::path beside = (folder / "").parent_path() += kAnchorExtension;
  return fs::is_regular_file(beside) ? of_anchor(beside) : RunFiles{folder};
}

}  // namespace

RunFiles find_run_files(const std::string& path) {
  const fs::path given = path;
  if (fs::is_directory(given)) return of_folder(given);
  if (given.extension() == kAnchorExtension) return of_anchor(given);
  return {path, given.filename() == profile::kProfileName ? own_anchor(folder_of(given)) : ""};
}

}  // namespace waitscope::trace
