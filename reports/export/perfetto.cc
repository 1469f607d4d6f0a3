#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/quantities.h"
#include "reports/export/trace_events.h"
#include "reports/export/whole_units.h"

namespace waitscope::exports {
namespace {

using namespace analysis;
using Names = std::array<const char*, profile::kActivityCount>;

constexpr Names kActivityNames = {"Compute",         "MPI", "OpenMP wait", "OpenMP overhead",
                                  "Locks and joins", "I/O", "Idle"};

std::string arguments(const Names& keys, const TimelineBin& times, double unit_s) {
  std::string json;
  for (std::size_t i = 0; i < keys.size(); ++i)
    json += fmt::format("{}\"{}\":{:.6g}", i == 0 ? '{' : ',', keys[i], ratio(times[i], unit_s));
  return json + '}';
}

void write_group(TraceEvents& events, const RankGroup& group, double bin_s) {
  const auto begin_ns = [&](std::size_t bin) { return whole_units(bin * bin_s, 1e9); };
  const std::uint32_t process = group.ranks.front();
  events.name_process(process, ranks_text(group.ranks));
  std::vector<TimelineBin> sums(Analysis::kTimelineBins);
  for (const Lane& lane : group.lanes) {
    events.name_thread({process, lane.thread});
    for (std::size_t bin = 0; bin < lane.timeline.size(); ++bin) {
      const TimelineBin& times = lane.timeline[bin];
      std::ranges::transform(sums[bin], times, sums[bin].begin(), std::plus<>());
      // The order of things inside a bin is unknown, so it is named for what took most of it.
      const auto most = std::ranges::max_element(times);
      if (*most <= 0) continue;
      events.slice(TraceEvents::Label(kActivityNames[most - times.begin()],
                                      arguments(kActivityKeys, times, 1)),
                   {process, lane.thread}, begin_ns(bin), begin_ns(bin + 1));
    }
  }
  for (std::size_t bin = 0; bin < sums.size(); ++bin) {
    events.counter(TraceEvents::Label("Threads in", arguments(kActivityNames, sums[bin], bin_s)),
                   process, begin_ns(bin));
  }
}

}  // namespace

std::string perfetto(const Analysis& analysis) {
  std::string text;
  const Sink append = [&](std::string_view piece) { text += piece; };
  TraceEvents events(append, analysis.run.ranks);
  for (const RankGroup& group : analysis.groups)
    write_group(events, group, analysis.timeline_bin_s);
  if (analysis.trace) {
    for (const CriticalSegment& segment : analysis.trace->critical_path.segments) {
      events.critical({segment.rank, segment.thread}, whole_units(segment.from_s, 1e9),
                      whole_units(segment.to_s, 1e9));
    }
  }
  events.finish();
  return text;
}

}  // namespace waitscope::exports
