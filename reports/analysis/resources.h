#pragma once

#include <string>
#include <vector>

#include "reports/analysis/code.h"

// What the probes add: files, locks, memory and cores. Each list has the largest first.
namespace waitscope::analysis {

struct IoUse {
  std::string file;
  Index region = kNone;  // None in a file's total.
  std::uint64_t calls = 0;
  double time_s = 0;
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_written = 0;
  std::uint64_t buffered_calls = 0;  // Of `calls`.

  Figure bytes_per_s() const {
    return time_s > 0 ? Figure((1.0 * bytes_read + bytes_written) / time_s) : std::nullopt;
  }
};

struct Io {
  std::vector<IoUse> files;
  std::vector<IoUse> sites;
};

// The waits for one lock at one site while one place held it.
struct LockWait {
  std::string kind;
  std::string lock;  // A variable's name, or its address in a job of one rank; else empty.
  Index region = kNone;
  Place holder;
  std::uint64_t waits = 0;
  double wait_s = 0;
  double longest_wait_s = 0;
};

// Bytes are summed over the ranks, each at its own peak.
struct HeapPath {
  Index path = 0;
  Place place;
  std::uint64_t peak_bytes = 0;
  std::uint64_t live_bytes = 0;
  std::uint64_t allocated_bytes = 0;
  bool is_estimated = false;
};

struct Memory {
  std::uint64_t peak_resident_bytes = 0;  // Of the largest rank, as is the next.
  std::uint64_t peak_heap_bytes = 0;
  std::vector<HeapPath> heap_paths;
};

struct ThreadPlacement {
  std::uint32_t rank = 0;
  std::uint32_t thread = 0;
  Index host = kNone;
  std::string allowed_cores;
  std::vector<std::uint32_t> used_cores;  // Those that samples found it on.
  std::uint64_t involuntary_switches = 0;
  Figure run_delay_s;
};

struct HostPlacement {
  std::uint32_t ranks = 0;
  std::uint32_t threads = 0;
  std::uint32_t cores = 0;          // Online.
  std::uint32_t allowed_cores = 0;  // To any of the threads.
  bool overlaps = false;            // Two threads may run on one core.
  bool is_oversubscribed = false;   // Some threads have fewer cores than they are.
};

struct Placement {
  static constexpr std::size_t kMostThreads = 4096;
  std::vector<ThreadPlacement> threads;  // The first ones, by rank and thread.
  std::vector<HostPlacement> hosts;      // As in RunFacts::hosts.
  // Wall time, in the mean rank, by the number of its threads that were computing on a core.
  std::vector<double> concurrency_s;
};

}  // namespace waitscope::analysis
