#pragma once

#include <string>

#include "aggregator/profile/profile.h"
#include "aggregator/trace/conventions.h"
#include "reports/trace/read/archive.h"
#include "reports/trace/replay/observer.h"

// Goes through a trace in an order that keeps every cause before its effect, in memory that does
// not grow with the trace's length.
namespace waitscope::trace {

struct KnownNode {
  Id id = 0;
  profile::RegionKind kind = profile::RegionKind::kUser;
};

struct ReplayOptions {
  Observer* observer = nullptr;
  ClockCorrections corrections;  // Applied to every time.
  std::vector<KnownNode> nodes;  // For a trace of Waitscope's, by OTF2's region reference.
  // How long before the trace's end the profile's account began, which no event marks; or 0.
  std::uint64_t account_ns = 0;
};

// The tables of aggregator/profile/trace_rows.h.
struct ReplayResult {
  std::string problem;    // Why the figures cannot be trusted, as a clause; empty if they can.
  bool saw_skew = false;  // Something ended before its cause; see clock_corrections().
  std::uint64_t origin_ns = 0;  // The time from which the critical path's segments count.
  profile::Tables shared;
  std::vector<profile::Tables> ranks;
};

// Throws TraceError only for a trace that cannot be read. One that makes no sense has a `problem`.
ReplayResult replay(const Archive& archive, const ReplayOptions& options);

// For ReplayOptions, from a profile that has ranks.
std::uint64_t account_ns(const profile::Profile& profile);

// Adds the tables to the profile, or else a notice with the problem.
void add_result(ReplayResult result, profile::Profile& profile);

// Adds the exact figures from the run's own trace, or else a notice that says why not.
void add_exact_figures(profile::Profile& profile, const std::string& anchor_path);

// What must be added to the clocks so that no message arrives before it was sent, and no collective
// ends before the ranks that it needs have begun. Empty if nothing must. Throws TraceError.
ClockCorrections clock_corrections(const Archive& archive);

}  // namespace waitscope::trace
