#include "runtime/source.h"

#include <unistd.h>

#include <mutex>

#include "aggregator/profile/placement_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/occupancy.h"
#include "aggregator/record/per_thread.h"
#include "aggregator/record/threads.h"
#include "probes/placement/scheduling.h"

namespace waitscope::probes::placement {
namespace {

// Adds what has happened to a thread between two readings.
void add_interval(Scheduling& totals, const Scheduling& from, const Scheduling& to) {
  const auto growth = [](std::uint64_t a, std::uint64_t b) { return b > a ? b - a : 0; };
  totals.allowed = to.allowed;
  totals.voluntary_switches += growth(from.voluntary_switches, to.voluntary_switches);
  totals.involuntary_switches += growth(from.involuntary_switches, to.involuntary_switches);
  if (!to.run_delay_ns) return;
  totals.run_delay_ns =
      totals.run_delay_ns.value_or(0) + growth(from.run_delay_ns.value_or(0), *to.run_delay_ns);
}

struct ThreadPlacement {
  std::mutex mutex;
  pid_t living = 0;  // The id of the thread that has these records now, or 0.
  Scheduling baseline;
  Scheduling ended;  // Of those that had them before.

  Scheduling so_far() const {
    Scheduling totals = ended;
    const auto now = living == 0 ? std::nullopt : read_scheduling(living);
    if (now) add_interval(totals, baseline, *now);
    return totals;
  }

  void restart() { baseline = read_scheduling(living).value_or(Scheduling{}); }
};

template <typename Use>
void with_placement(ThreadPlacement* placement, Use use) {
  if (placement == nullptr) return;
  const std::scoped_lock lock(placement->mutex);
  use(*placement);
}

void thread_begins(record::Thread& thread) {
  with_placement(record::PerThread<ThreadPlacement>::get(thread), [&](ThreadPlacement& own) {
    own.living = gettid();
    own.baseline = {};
    // Its counts survive exec, so they begin with the launcher's.
    if (thread.role.get() == record::ThreadRole::kPrimary) own.restart();
  });
}

void thread_ends(record::Thread&) {
  with_placement(record::PerThread<ThreadPlacement>::existing(), [](ThreadPlacement& own) {
    own.ended = own.so_far();
    own.living = 0;
  });
}

void job_begins() {
  record::restart_concurrency();
  record::for_each_thread([](const record::Thread& thread) {
    with_placement(record::PerThread<ThreadPlacement>::of(thread), [](ThreadPlacement& placement) {
      placement.ended = {.allowed = placement.ended.allowed};
      if (placement.living != 0) placement.restart();
    });
  });
}

void collect(record::Capture& capture) {
  const auto host_cores = static_cast<std::uint32_t>(sysconf(_SC_NPROCESSORS_ONLN));
  std::vector<profile::PlacementRow> rows;
  record::for_each_thread([&](const record::Thread& thread) {
    with_placement(record::PerThread<ThreadPlacement>::of(thread), [&](ThreadPlacement& placement) {
      const Scheduling totals = placement.so_far();
      if (totals.allowed.count() == 0) return;
      rows.push_back({thread.index, totals.allowed.text(), totals.allowed.count(), host_cores,
                      totals.voluntary_switches, totals.involuntary_switches,
                      totals.run_delay_ns.has_value(), totals.run_delay_ns.value_or(0)});
    });
  });
  capture.own.add(rows);
  record::add_occupancy(capture);
}

WAITSCOPE_SOURCE(placement, .thread_begins = thread_begins, .thread_ends = thread_ends,
                 .job_begins = job_begins, .collect = collect);

}  // namespace
}  // namespace waitscope::probes::placement
