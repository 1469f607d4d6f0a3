#include "reports/export/perfetto_trace.h"

#include <fmt/core.h>

#include <map>

#include "aggregator/profile/trace_rows.h"
#include "reports/analysis/names.h"
#include "reports/analysis/quantities.h"
#include "reports/export/trace_events.h"
#include "reports/export/whole_units.h"
#include "reports/trace/replay/replay.h"
#include "support/file.h"

namespace waitscope::exports {
namespace {

using analysis::plain_text;
using Label = TraceEvents::Label;
using trace::EventType;

Label label_of(const trace::RegionDefinition& region) {
  std::string name = plain_text(region.name);
  if (region.kind == profile::RegionKind::kFunction) name = analysis::short_name(name);
  if (region.file.empty() || region.line == 0) return Label(name);
  const std::string site = fmt::format("{}:{}", plain_text(base_name(region.file)), region.line);
  // Perfetto labels, colours and sums slices by name, and all parallel regions have the same one.
  if (is_openmp(region.kind)) return Label(fmt::format("{} ({})", name, site));
  return Label(name, one_argument("site", site));
}

class Writer : public trace::Observer {
 public:
  Writer(const trace::Definitions& definitions, const TracePart& part, const Sink& sink)
      : definitions_(definitions),
        part_(part),
        from_ns_(definitions.begin_ns + whole_units(part.from_s, 1e9)),
        to_ns_(definitions.begin_ns + whole_units(part.to_s, 1e9)),
        events_(sink, definitions.ranks.size()),
        held_(definitions.locations.size()) {
    for (std::uint32_t location = 0; location < definitions.locations.size(); ++location) {
      if (!is_wanted(location)) continue;
      const TraceEvents::Track track = track_of(location);
      if (location == definitions.ranks[track.process].first_location)
        events_.name_process(track.process, fmt::format("rank {}", track.process));
      events_.name_thread(track);
    }
  }

  void on_node(const trace::TraceNode& node) override {
    labels_.push_back(node.region == trace::kNoIndex ? Label("")
                                                     : label_of(definitions_.regions[node.region]));
  }

  void on_visit(std::uint32_t location, std::uint32_t node, std::uint64_t enter_ns,
                std::uint64_t leave_ns, bool /*is_last*/) override {
    if (!is_wanted(location) || !overlaps(enter_ns, leave_ns)) return;
    HeldVisits& held = held_[location];
    if (held.from_ns != shown(enter_ns) || held.to_ns != shown(leave_ns)) {
      write_held(location);
      if (held.to_ns != shown(leave_ns)) held.ending_together = 0;
      held.from_ns = shown(enter_ns);
      held.to_ns = shown(leave_ns);
    }
    held.nodes.push_back(node);
    ++held.ending_together;
    // Visits that take no time cannot nest in a picture, and may be any number.
    if (held.from_ns == held.to_ns) write_held(location);
  }

  void on_event(std::uint32_t location, std::uint32_t /*node*/,
                const trace::Event& event) override {
    if (event.type == EventType::kEnter || event.type == EventType::kLeave) return;
    if (!is_wanted(location) || !overlaps(event.time, event.time)) return;
    if (event.type == EventType::kMetric) {
      write_reading(location, event);
    } else if (event.type == EventType::kFlush) {
      // As a slice it would not nest: later events may bear times from before its end.
      const double length_s = analysis::seconds(event.id - std::min(event.id, event.time));
      events_.instant(Label("[writing the trace for " + analysis::duration_text(length_s) + "]"),
                      track_of(location), shown(event.time));
    } else if (event.type == EventType::kPause || event.type == EventType::kResume) {
      events_.instant(Label(event.type == EventType::kPause ? "[pause]" : "[resume]"),
                      track_of(location), shown(event.time));
    }
  }

  void on_message(const trace::Message& message) override {
    if (!is_wanted(message.sender) || !is_wanted(message.receiver) || message.sent_ns < from_ns_ ||
        message.received_ns > to_ns_ || message.received_ns < message.sent_ns)
      return;
    events_.arrow(Label(fmt::format("{} bytes, tag {}", message.bytes, message.tag)),
                  track_of(message.sender), shown(message.sent_ns), track_of(message.receiver),
                  shown(message.received_ns));
  }

  void finish(const trace::ReplayResult& result) {
    for (std::uint32_t location = 0; location < held_.size(); ++location) write_held(location);
    for (const auto& segment : result.shared.rows<profile::CriticalSegmentRow>()) {
      const std::uint64_t from_ns = result.origin_ns + segment.from_ns;
      const std::uint64_t to_ns = result.origin_ns + segment.to_ns;
      if (!overlaps(from_ns, to_ns)) continue;
      events_.critical({segment.rank, segment.thread}, shown(from_ns), shown(to_ns));
    }
    events_.finish();
  }

 private:
  // Visits that cover the same times, as all do that outlast a part. They end from the inside out,
  // and must be written from the outside in.
  struct HeldVisits {
    std::uint64_t from_ns = 0;
    std::uint64_t to_ns = 0;
    std::vector<std::uint32_t> nodes;
    std::size_t ending_together = 0;  // With those that began later, and are written.
  };

  void write_held(std::uint32_t location) {
    HeldVisits& held = held_[location];
    for (std::size_t inside = held.ending_together; !held.nodes.empty(); held.nodes.pop_back()) {
      events_.slice(labels_[held.nodes.back()], track_of(location), held.from_ns, held.to_ns,
                    --inside);
    }
  }

  TraceEvents::Track track_of(std::uint32_t location) const {
    return {definitions_.locations[location].rank, definitions_.locations[location].thread};
  }

  bool is_wanted(std::uint32_t location) const { return part_.ranks[track_of(location).process]; }

  bool overlaps(std::uint64_t from_ns, std::uint64_t to_ns) const {
    // Some tools state a beginning that is later than their first event.
    return from_ns <= to_ns_ && (to_ns >= from_ns_ || part_.from_s == 0);
  }

  std::uint64_t shown(std::uint64_t time_ns) const {
    return std::clamp(time_ns, from_ns_, to_ns_) - definitions_.begin_ns;
  }

  void write_reading(std::uint32_t location, const trace::Event& event) {
    const auto [last, is_first] = readings_.try_emplace({location, event.subject});
    if (!is_first && last->second == event.amount) return;
    last->second = event.amount;
    const TraceEvents::Track track = track_of(location);
    events_.counter(Label(plain_text(definitions_.metrics[event.subject].name) + " of thread " +
                              std::to_string(track.thread),
                          fmt::format("{{\"value\":{}}}", event.amount)),
                    track.process, shown(event.time));
  }

  const trace::Definitions& definitions_;
  const TracePart& part_;
  std::uint64_t from_ns_;
  std::uint64_t to_ns_;
  TraceEvents events_;
  std::vector<HeldVisits> held_;  // By location.
  std::vector<Label> labels_;     // By node.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> readings_;
};

}  // namespace

std::string perfetto_trace(const trace::Archive& archive, const TracePart& part,
                           std::uint64_t account_ns, const Sink& sink) {
  // Our own trace was corrected when it was written.
  trace::ClockCorrections corrections;
  if (!archive.definitions().is_waitscopes()) corrections = trace::clock_corrections(archive);
  Writer writer(archive.definitions(), part, sink);
  const trace::ReplayResult result = trace::replay(
      archive,
      {.observer = &writer, .corrections = std::move(corrections), .account_ns = account_ns});
  writer.finish(result);
  return result.problem;
}

}  // namespace waitscope::exports
