#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace waitscope::analysis {

// The topics of aggregator/profile/run_rows.h.
struct Measured {
  bool mpi = false;
  bool openmp = false;
  bool samples = false;
  bool counters = false;
  bool io = false;
  bool threads = false;
  bool heap = false;
  bool mpi_t = false;
};

struct Notice {
  std::string code;
  std::string text;
  bool is_warning = false;  // The library has printed it already.
};

struct Setting {
  std::string section;  // "options", "environment" or "libraries".
  std::string name;
  std::string value;
  std::uint64_t ranks = 0;
};

struct RunFacts {
  std::string program;
  std::string command;
  std::string working_directory;
  std::string tool_version;
  std::uint64_t start_unix_ns = 0;
  std::uint32_t ranks = 0;    // Of the job; Analysis::ranks has those that left figures.
  std::uint64_t threads = 0;  // The ranks' capacities and the program's own threads.
  std::vector<std::string> hosts;
  bool uses_mpi = false;
  bool uses_openmp = false;
  bool complete = false;  // Every rank is there and reached its end.
  double wall_s = 0;      // The length of the account, without pauses.
  double paused_s = 0;    // Wall times, each the longest among the ranks.
  double startup_s = 0;
  double shutdown_s = 0;
  Measured measured;
  std::vector<Notice> notices;
  std::vector<Setting> settings;

  std::string shape() const;  // As in "2 ranks, 4 threads".
};

}  // namespace waitscope::analysis
