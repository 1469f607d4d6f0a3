#include <algorithm>

#include "reports/analysis/quantities.h"
#include "reports/export/formats.h"
#include "reports/export/json_writer.h"
#include "reports/export/whole_units.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

constexpr std::array<const char*, profile::kActivityCount> kActivityNames = {
    "Compute", "MPI", "OpenMP wait", "OpenMP overhead", "Locks and joins", "I/O", "Idle"};

class EventWriter {
 public:
  EventWriter(JsonWriter& json, const RankGroup& group, double bin_s)
      : json_(json), group_(group), bin_s_(bin_s) {}

  void write() {
    event("process_name", "M", 0, [&] { json_.field("name", ranks_text(group_.ranks)); });
    std::vector<TimelineBin> sums(Analysis::kTimelineBins);
    for (const Lane& lane : group_.lanes) {
      event("thread_name", "M", lane.thread,
            [&] { json_.field("name", "thread " + std::to_string(lane.thread)); });
      for (std::size_t bin = 0; bin < lane.timeline.size(); ++bin) {
        write_slice(lane, bin);
        for (std::size_t i = 0; i < kActivityNames.size(); ++i)
          sums[bin][i] += lane.timeline[bin][i];
      }
    }
    for (std::size_t bin = 0; bin < sums.size(); ++bin) {
      event(
          "Threads in", "C", 0,
          [&] {
            for (std::size_t i = 0; i < kActivityNames.size(); ++i) {
              json_.field(kActivityNames[i], static_cast<float>(ratio(sums[bin][i], bin_s_)));
            }
          },
          bin);
    }
  }

 private:
  // The order of things inside a bin is unknown, so it is one slice, named for what took most of
  // it.
  void write_slice(const Lane& lane, std::size_t bin) {
    const TimelineBin& times = lane.timeline[bin];
    const auto most = std::ranges::max_element(times);
    if (*most <= 0) return;
    event(
        kActivityNames[most - times.begin()], "X", lane.thread,
        [&] {
          for (std::size_t i = 0; i < times.size(); ++i) {
            if (times[i] > 0) json_.field(kActivityKeys[i], times[i]);
          }
        },
        bin);
  }

  void event(const char* name, std::string_view phase, std::uint32_t thread, auto write_arguments,
             std::size_t bin = 0) {
    const auto begin_us = [&](std::size_t which) { return whole_units(which * bin_s_, 1e6); };
    json_.object([&] {
      json_.field("name", name);
      json_.field("ph", phase);
      // Perfetto takes 0 for the kernel's idle task.
      json_.field("pid", group_.ranks.front() + 1);
      json_.field("tid", thread + 1);
      json_.field("ts", begin_us(bin));
      if (phase == "X") json_.field("dur", begin_us(bin + 1) - begin_us(bin));
      json_.key("args").object(write_arguments);
    });
  }

  JsonWriter& json_;
  const RankGroup& group_;
  double bin_s_;
};

}  // namespace

std::string perfetto(const Analysis& analysis) {
  JsonWriter json;
  json.object([&] {
    json.key("traceEvents").array([&] {
      for (const RankGroup& group : analysis.groups)
        EventWriter(json, group, analysis.timeline_bin_s).write();
    });
  });
  return json.take() + '\n';
}

}  // namespace waitscope::exports
