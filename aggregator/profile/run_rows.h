#pragma once

#include "aggregator/profile/row.h"

// Shared tables that describe the run.
namespace waitscope::profile {

struct RunRow {
  std::uint32_t ranks;  // Of the job, whether or not the profile has them all.
  bool uses_mpi;
  bool finished;  // False if any rank's figures come from a snapshot taken before its end.
  std::uint64_t start_unix_ns;
  std::uint32_t first_rank;  // The one whose program, command and directory follow.
  std::string program;
  std::string command;
  std::string working_directory;
  std::string tool_version;
  std::uint64_t shutdown_ns;      // The merge and MPI_Finalize on rank 0, after all ranks arrived.
  std::uint64_t account_wall_ns;  // The longest of the ranks' accounts, pauses included.
  WAITSCOPE_TABLE(RunRow, "run", MOST(ranks), MOST(uses_mpi), LEAST(finished), LEAST(start_unix_ns),
                  LEAST(first_rank), FOLLOW(program), FOLLOW(command), FOLLOW(working_directory),
                  LEAST(tool_version), MOST(shutdown_ns), MOST(account_wall_ns));
};

// Sections: "options", "environment", "libraries" (versions and interfaces in use), and
// "measured", whose names are the topics below and whose presence says that one was recorded.
struct SettingRow {
  std::string section;
  std::string name;
  std::string value;  // Ranks that differ give several rows.
  std::uint64_t ranks;
  static constexpr std::uint64_t kRowLimit = 4096;
  WAITSCOPE_TABLE(SettingRow, "settings", KEY(section), KEY(name), KEY(value), SUM(ranks));
};

// A figure whose topic is not measured is null, never 0. A program with no MPI or no OpenMP has
// that topic measured: its zeros are true.
namespace topic {
inline constexpr const char* kMpi = "mpi";
inline constexpr const char* kOpenMp = "openmp";
inline constexpr const char* kSamples = "samples";
inline constexpr const char* kCounters = "counters";
inline constexpr const char* kIo = "io";
inline constexpr const char* kThreads = "threads";
inline constexpr const char* kHeap = "heap";
inline constexpr const char* kMpiT = "mpi_t";
}  // namespace topic

// Something that the reader of the report must know, in whole sentences.
struct NoticeRow {
  std::string code;  // Ranks' notices with one code become one, with the first rank's text.
  std::uint32_t first_rank;
  std::string text;
  bool is_warning;  // Also printed at the end of the run, once for the job.
  std::uint64_t ranks;
  static constexpr std::uint64_t kRowLimit = 256;
  WAITSCOPE_TABLE(NoticeRow, "notices", KEY(code), LEAST(first_rank), FOLLOW(text),
                  MOST(is_warning), SUM(ranks));
};

}  // namespace waitscope::profile
