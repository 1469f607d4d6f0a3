#include "runtime/directory.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>

#include "aggregator/profile/run_directory.h"
#include "runtime/runtime.h"
#include "support/contain.h"
#include "support/file.h"

namespace waitscope::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJobName = "job";
constexpr const char* kReadMeName = "README.txt";
constexpr std::array kOtherNames = {profile::kProfileName,
                                    profile::kTextReportName,
                                    profile::kHtmlReportName,
                                    kReadMeName,
                                    "traces.otf2",
                                    "traces"};

constexpr const char* kReadMe =
    "This Waitscope run has no final profile: it is still running, it died, or its ranks were not\n"
    "merged. The snapshots here hold what it has measured. In this directory:\n"
    "\n"
    "  waitscope report .                      the text report\n"
    "  waitscope report . --html report.html   the page\n"
    "  waitscope top .                         what each rank is, or was last, doing\n";

std::string default_name(const Run& run, const std::string& job_key) {
  std::string program = run.process.program.substr(0, 64);
  std::ranges::replace_if(
      program, [](unsigned char letter) { return letter <= ' ' || letter > '~'; }, '_');
  const auto seconds = static_cast<std::time_t>(run.process.start_unix_ns / 1'000'000'000);
  std::tm time{};
  localtime_r(&seconds, &time);
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", &time);
  // Ranks that do not talk cannot agree on a time.
  return job_key.empty() ? fmt::format("waitscope-{}-{}", program, stamp.data())
                         : fmt::format("waitscope-{}-job-{:08x}", program, id_of(job_key) >> 32);
}

fs::path wanted_directory(const Run& run, const std::string& job_key) {
  const fs::path start = run.process.working_directory;
  fs::path wanted = (start / run.options.directory / "").lexically_normal().parent_path();
  return wanted == start ? start / default_name(run, job_key) : wanted;
}

bool belongs_to_job(const fs::path& snapshots, const std::string& job_key, std::uint32_t rank) {
  // The rank that made the directory may be just about to mark it.
  std::string owner;
  for (int attempt = 0; attempt < 200 && !job_key.empty(); ++attempt) {
    if (contain("reading the job's mark", [&] { owner = read_file(snapshots / kJobName); })) break;
    usleep(10'000);
  }
  return !job_key.empty() && owner == job_key &&
         !fs::exists(profile::snapshot_path(snapshots.parent_path(), rank));
}

// Making the snapshots directory is the one atomic step that decides whose a directory is.
bool claim(Run& run, const fs::path& directory, const std::string& job_key) {
  if (fs::exists(directory) && !fs::is_directory(directory)) return false;
  const fs::path snapshots = directory / profile::kSnapshotsName;
  const auto has_other_files = [&] {
    return std::ranges::any_of(kOtherNames, [&](const char* name) {
      return fs::exists(fs::symlink_status(directory / name));
    });
  };
  if (has_other_files() && !fs::exists(snapshots)) return false;
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) throw std::system_error(error);
  if (mkdir(snapshots.c_str(), 0777) != 0) {
    if (errno != EEXIST) throw std::system_error(errno, std::generic_category());
    return belongs_to_job(snapshots, job_key, run.rank);
  }
  if (has_other_files()) {
    rmdir(snapshots.c_str());
    return false;
  }
  run.made_directory = true;
  contain("marking the directory", [&] {
    write_file(snapshots / kJobName, job_key);
    write_file(directory / kReadMeName, kReadMe);
  });
  return true;
}

}  // namespace

void choose_directory(Run& run, bool is_shared_by_silent_ranks) noexcept {
  if (std::exchange(run.has_chosen_directory, true)) return;
  contain("choosing the directory", [&] {
    const std::string job_key = is_shared_by_silent_ranks ? launcher_job_key() : "";
    const std::string wanted = wanted_directory(run, job_key);
    std::string candidate = wanted;
    try {
      for (int number = 2; !claim(run, candidate, job_key); ++number) {
        candidate = fmt::format("{}-{}", wanted, number);
      }
    } catch (const std::system_error& error) {
      return warning("directory",
                     fmt::format("Cannot write to {}: {}. This run gives only a summary; set "
                                 "WAITSCOPE_DIR to a writable place.",
                                 candidate, error.code().message()));
    }
    run.directory = candidate;
    if (candidate != wanted && run.made_directory) {
      log::write(log::Level::kWarn,
                 fmt::format("{} is taken, so this run goes to {}.", wanted, shown_directory(run)));
    }
  });
}

void remove_snapshot(const Run& run) noexcept {
  contain("removing the snapshot", [&] {
    const fs::path directory = run.directory;
    unlink(profile::snapshot_path(directory, run.rank).c_str());
    if (run.made_directory) {
      unlink((directory / kReadMeName).c_str());
      unlink((directory / profile::kSnapshotsName / kJobName).c_str());
    }
    // It succeeds for whichever rank is last.
    rmdir((directory / profile::kSnapshotsName).c_str());
  });
}

void abandon_directory(Run& run) noexcept {
  remove_snapshot(run);
  if (run.options.directory.empty()) rmdir(run.directory.c_str());
  run.directory.clear();
  run.has_chosen_directory = run.made_directory = false;
}

std::string shown_directory(const Run& run) {
  const std::string prefix = run.process.working_directory + "/";
  return run.directory.starts_with(prefix) ? run.directory.substr(prefix.size()) : run.directory;
}

}  // namespace waitscope::runtime
