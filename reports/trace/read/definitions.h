#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "aggregator/profile/region_kind.h"

// What an OTF2 archive defines. References are positions in the vectors here, not OTF2's own, and
// times are nanoseconds.
namespace waitscope::trace {

// The trace cannot be read; what() says why, as a clause for the user.
struct TraceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr std::uint32_t kNoIndex = 0xffffffff;

// A thread. Locations of other types, such as those of metrics and accelerators, are left out.
struct Location {
  std::uint64_t ref = 0;
  std::uint32_t rank = 0;
  std::uint32_t thread = 0;
  std::uint64_t events = 0;  // As the archive states it; some tools write 0.
  std::string name;
};

struct Process {
  std::string host;
  std::uint32_t first_location = 0;  // Its locations follow each other, by thread.
  std::uint32_t locations = 0;
};

struct RegionDefinition {
  std::uint32_t ref = 0;
  profile::RegionKind kind = profile::RegionKind::kUser;
  bool is_team_barrier = false;  // Of kOmpBarrier, those that hold the whole team.
  std::string name;              // OpenMP constructs have Waitscope's names, such as "omp for".
  std::string linkage_name;
  std::string file;  // Empty if unknown.
  std::uint32_t line = 0;
};

// An MPI communicator, or that of a window.
struct CommunicatorDefinition {
  std::string name;
  bool is_self = false;                    // Each rank has its own, and `ranks` is empty.
  std::vector<std::uint32_t> ranks;        // In the world, by rank in the communicator.
  std::vector<std::uint32_t> other_ranks;  // The second group of an inter-communicator.
};

struct MetricDefinition {
  std::string name;
  std::string unit;
  bool accumulates = false;  // Its values are running totals.
};

struct Definitions {
  std::string creator;
  std::string program;  // Its name or path; empty if the trace does not say.
  std::map<std::string, std::string> properties;
  std::uint64_t begin_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint64_t begin_unix_ns = 0;  // 0 if unknown.
  std::uint64_t events = 0;         // The sum of the locations' figures.
  bool uses_mpi = false;

  std::vector<Process> ranks;
  std::vector<Location> locations;  // By rank, then thread.
  std::vector<RegionDefinition> regions;
  std::vector<CommunicatorDefinition> communicators;
  std::vector<std::vector<std::uint32_t>> groups;  // World ranks; only for kGroupSync.
  std::vector<std::vector<std::uint32_t>> teams;   // Locations, the primary thread's first.
  std::vector<MetricDefinition> metrics;

  bool is_waitscopes() const;
};

}  // namespace waitscope::trace
