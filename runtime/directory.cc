#include "runtime/directory.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <system_error>

#include "aggregator/profile/run_directory.h"
#include "runtime/runtime.h"
#include "support/contain.h"
#include "support/file.h"

namespace waitscope::runtime {
namespace {

constexpr const char* kJobName = "job";
constexpr const char* kReadMeName = "README.txt";
constexpr std::array kOtherNames = {profile::kProfileName,     profile::kTextReportName,
                                    profile::kHtmlReportName,  kReadMeName,
                                    profile::kTraceAnchorName, profile::kTraceName};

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

// Paths are plain strings here: std::filesystem would bring C++'s locales, a fifth of the library.
bool exists(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0;
}

std::string snapshots_in(const std::string& directory) {
  return directory + "/" + profile::kSnapshotsName;
}

std::string wanted_directory(const Run& run, const std::string& job_key) {
  const std::string& start = run.process.working_directory;
  std::string given = run.options.directory;
  while (given.size() > 1 && (given.ends_with('/') || given.ends_with("/."))) given.pop_back();
  if (given.empty() || given == "." || given == start) given = default_name(run, job_key);
  return given.starts_with('/') ? given : start + "/" + given;
}

// False if something that is no directory has its name.
bool make_directories(const std::string& path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    const std::string part = path.substr(0, end);
    if (!exists(part) && mkdir(part.c_str(), 0777) != 0 && errno != EEXIST) throw_errno(part);
  }
  return exists(path + "/.") || errno != ENOTDIR;
}

bool belongs_to_job(const std::string& directory, const std::string& job_key, std::uint32_t rank) {
  if (job_key.empty()) return false;
  // The rank that made the directory may be just about to mark it.
  const std::string mark = snapshots_in(directory) + "/" + kJobName;
  for (int attempt = 0; attempt < 200 && !exists(mark); ++attempt) usleep(10'000);
  return exists(mark) && read_file(mark) == job_key &&
         !exists(profile::snapshot_path(directory, rank));
}

// Making the snapshots directory is the one atomic step that decides whose a directory is.
bool claim(Run& run, const std::string& directory, const std::string& job_key) {
  const std::string snapshots = snapshots_in(directory);
  const auto has_other_files = [&] {
    return std::ranges::any_of(kOtherNames,
                               [&](const char* name) { return exists(directory + "/" + name); });
  };
  if ((has_other_files() && !exists(snapshots)) || !make_directories(directory)) return false;
  if (mkdir(snapshots.c_str(), 0777) != 0) {
    if (errno != EEXIST) throw_errno(snapshots);
    return belongs_to_job(directory, job_key, run.rank);
  }
  if (has_other_files()) {
    rmdir(snapshots.c_str());
    return false;
  }
  run.made_directory = true;
  contain("marking the directory", [&] {
    write_file(snapshots + "/" + kJobName, job_key);
    write_file(directory + "/" + kReadMeName, kReadMe);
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

std::string nearest_existing_directory(const Run& run) {
  std::string path = wanted_directory(run, "");
  while (!path.empty() && !exists(path + "/.")) path.resize(path.rfind('/'));
  return path;
}

void remove_snapshot(const Run& run) noexcept {
  contain("removing the snapshot", [&] {
    unlink(profile::snapshot_path(run.directory, run.rank).c_str());
    if (run.made_directory) {
      unlink((run.directory + "/" + kReadMeName).c_str());
      unlink((snapshots_in(run.directory) + "/" + kJobName).c_str());
    }
    // It succeeds for whichever rank is last.
    rmdir(snapshots_in(run.directory).c_str());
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
