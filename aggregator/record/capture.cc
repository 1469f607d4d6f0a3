#include "aggregator/record/capture.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "aggregator/record/thread_reading.h"
#include "aggregator/record/threads.h"

namespace waitscope::record {
namespace {

void add_timeline(const Capture& capture, const Thread& thread, const ThreadReading& reading,
                  std::vector<profile::TimelineRow>& rows) {
  const auto totals = [&](Ticks instant) {
    return totals_at(
        thread, reading.closed_totals, reading.open_visits.size(),
        [&](std::size_t i) { return reading.open_visits[i]; }, instant);
  };
  const auto timeline = std::make_unique<Timeline>(origin());
  timeline->copy_from(thread.timeline());
  timeline->advance(capture.now, totals);

  ActivityTicks before{};
  for (std::size_t bin = 0; bin <= timeline->size(); ++bin) {
    const ActivityTicks after =
        bin < timeline->size() ? timeline->totals(bin) : totals(capture.now);
    const auto spent = [&](profile::Activity activity) {
      const auto i = static_cast<std::size_t>(activity);
      return capture.nanoseconds(std::max<std::int64_t>(after[i] - before[i], 0));
    };
    const Ticks begin = timeline->boundary(bin) - timeline->width();
    const Ticks end = std::min(timeline->boundary(bin), capture.now);
    using enum profile::Activity;
    if (after != before && begin < end) {
      rows.push_back({thread.index, capture.nanoseconds_since_start(begin),
                      capture.nanoseconds(end - begin), spent(kCompute), spent(kMpi),
                      spent(kOmpWait), spent(kOmpOverhead), spent(kLock), spent(kIo),
                      spent(kIdle)});
    }
    before = after;
  }
}

}  // namespace

struct Capture::ThreadRows {
  std::vector<profile::ThreadRow> threads;
  std::vector<profile::MeasureRow> measures;
  std::vector<profile::DetailRow> details;
  std::vector<profile::OpenVisitRow> open_visits;
  std::vector<profile::TimelineRow> timeline;
};

void mark_end_of_startup(Ticks now) {
  for_each_thread([&](Thread& thread) {
    thread.startup_cpu_ns.set(thread.cpu_ns());
    for (const NodeReading& reading : ThreadReading(thread, now).nodes) {
      reading.node->startup_self_ticks.set(reading.self);
    }
  });
}

Capture::Capture(std::uint32_t rank, Ticks now)
    : rank(rank), now(now), nanoseconds_per_tick_(clock::nanoseconds_per_tick()) {}

std::uint64_t Capture::nanoseconds(Ticks duration) const {
  return static_cast<std::uint64_t>(
      std::llround(static_cast<double>(duration) * nanoseconds_per_tick_));
}

std::uint64_t Capture::nanoseconds_since_start(Ticks instant) const {
  return nanoseconds(clock::elapsed(origin(), instant));
}

void Capture::add_threads() {
  ThreadRows rows;
  for_each_thread([&](const Thread& thread) { add_thread(thread, rows); });
  own.add(rows.threads);
  own.add(rows.measures);
  own.add(rows.details);
  own.add(rows.open_visits);
  own.add(rows.timeline);
}

void Capture::add_thread(const Thread& thread, ThreadRows& rows) {
  const ThreadReading reading(thread, now);
  rows.threads.push_back(
      {thread.index, thread.role.get(), thread.system_id.get(), thread.lives.get(),
       nanoseconds_since_start(thread.begin.get()),
       nanoseconds_since_start(reading.open_visits.empty() ? thread.end.get() : now),
       thread.cpu_ns(), thread.startup_cpu_ns.get()});
  for (const auto& [node, visits, self, least, most] : reading.nodes) {
    const std::uint64_t bytes_sent = node->bytes_sent.get();
    const std::uint64_t bytes_received = node->bytes_received.get();
    if ((visits | self | bytes_sent | bytes_received) != 0) {
      rows.measures.push_back({thread.index, define(*node), visits, nanoseconds(self),
                               nanoseconds(std::min(node->startup_self_ticks.get(), self)),
                               nanoseconds(least), nanoseconds(most), bytes_sent, bytes_received});
    }
    add_details(thread.index, *node, rows);
  }
  for (std::uint32_t depth = 1; depth < reading.open_visits.size(); ++depth) {
    const Visit& visit = reading.open_visits[depth];
    if (visit.end < now) break;
    rows.open_visits.push_back(
        {thread.index, depth, define(*visit.node), nanoseconds(visit.duration())});
  }
  add_timeline(*this, thread, reading, rows.timeline);
}

void Capture::add_details(std::uint32_t thread, const Node& node, ThreadRows& rows) {
  const Cell* cell = node.details;
  for (const Detail& detail : node.region.details) {
    for (std::uint32_t index = 0; index < detail.length; ++index, ++cell) {
      const std::uint64_t value = cell->get();
      if (value == 0) continue;
      rows.details.push_back(
          {thread, define(node), define(detail), index,
           detail.unit == profile::Unit::kNanoseconds ? nanoseconds(value) : value});
    }
  }
}

Id Capture::define(const Node& node) {
  for (const Node* next = &node; next != nullptr && defined_.insert(next->id).second;
       next = next->parent) {
    const Region& region = next->region;
    if (defined_.insert(region.id()).second) {
      regions_.push_back({region.id(), region.kind, std::string(region.name)});
    }
    nodes_.push_back({next->id, next->parent == nullptr ? 0 : next->parent->id, region.id(),
                      define(next->frame)});
  }
  return node.id;
}

Id Capture::define(const Frame* frame) {
  for (const Frame* next = frame; next != nullptr && defined_.insert(next->id).second;
       next = next->caller) {
    const Module* module = next->module;
    if (module != nullptr && defined_.insert(module->id).second) {
      modules_.push_back({module->id, module->path, module->build_id.data(), module->role});
    }
    frames_.push_back({next->id, next->caller == nullptr ? next->start : next->caller->id,
                       module == nullptr ? 0 : module->id, next->offset});
  }
  return frame == nullptr ? 0 : frame->id;
}

Id Capture::define(const Detail& metric) {
  const Id id = id_of(metric.name);
  if (defined_.insert(id).second)
    metrics_.push_back({id, metric.name, metric.unit, metric.combine});
  return id;
}

void Capture::finish() {
  shared.add(modules_);
  shared.add(frames_);
  shared.add(regions_);
  shared.add(nodes_);
  shared.add(metrics_);
}

}  // namespace waitscope::record
