#include "aggregator/merge/load_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "aggregator/profile/profile_file.h"
#include "aggregator/profile/run_directory.h"
#include "aggregator/profile/run_rows.h"

namespace waitscope::merge {
namespace {

namespace fs = std::filesystem;
using profile::Profile;

Profile merge_snapshots(const fs::path& directory) {
  Profile merged;
  std::string damage;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(directory / profile::kSnapshotsName)) {
    if (entry.path().extension() != ".wsp") continue;
    try {
      Profile snapshot = profile::read_profile(entry.path());
      merged.shared.merge(std::move(snapshot.shared));
      std::ranges::move(snapshot.ranks, std::back_inserter(merged.ranks));
    } catch (const std::runtime_error& error) {
      damage = error.what();
    }
  }
  if (merged.ranks.empty()) {
    throw std::runtime_error(
        !damage.empty()
            ? damage
            : fmt::format("{} has no snapshot: the run died before its first one, which "
                          "is taken after 1 s, or has only just begun",
                          directory.string()));
  }
  std::ranges::sort(merged.ranks, {}, &profile::PackedRank::rank);
  if (std::ranges::adjacent_find(merged.ranks, {}, &profile::PackedRank::rank) !=
      merged.ranks.end()) {
    throw std::runtime_error(fmt::format("{} has two snapshots of one rank", directory.string()));
  }
  if (!damage.empty()) {
    merged.shared.add<profile::NoticeRow>({{.code = "snapshot-damaged",
                                            .text = "A snapshot is left out: " + damage + ".",
                                            .ranks = 1}});
  }
  return merged;
}

}  // namespace

Profile load_run(const std::string& path) {
  if (!fs::is_directory(path)) return profile::read_profile(path);
  const fs::path final_profile = fs::path(path) / profile::kProfileName;
  if (fs::exists(final_profile)) return profile::read_profile(final_profile);
  if (!fs::is_directory(fs::path(path) / profile::kSnapshotsName)) {
    throw std::runtime_error(fmt::format("{} is not a run directory: it has no {} and no snapshots",
                                         path, profile::kProfileName));
  }
  // A run that ends while it is being read takes its snapshots away.
  try {
    Profile merged = merge_snapshots(path);
    if (!fs::exists(final_profile)) return merged;
  } catch (const std::runtime_error&) {
    if (!fs::exists(final_profile)) throw;
  }
  return profile::read_profile(final_profile);
}

}  // namespace waitscope::merge
