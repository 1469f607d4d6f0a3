#include <algorithm>
#include <cmath>

#include "aggregator/profile/run_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/occupancy.h"
#include "aggregator/record/per_thread.h"
#include "aggregator/record/samples.h"
#include "aggregator/record/threads.h"
#include "probes/sampler/sample_signal.h"
#include "probes/sampler/thread_timer.h"
#include "runtime/runtime.h"
#include "runtime/source.h"
#include "support/options.h"

namespace waitscope::sampler {
namespace {

using Timers = record::PerThread<ThreadTimer>;

enum class Trigger { kUndecided, kNone, kEvent, kTimer, kStoppedTimer, kEvictedTimer };

constinit Relaxed<Trigger> trigger{Trigger::kUndecided};
constinit std::uint64_t period_ns = 0;

bool sample_if_due(const siginfo_t& info, const void* context) {
  const ThreadTimer* timer = Timers::existing();
  if (info.si_code != SI_TIMER || timer == nullptr || info.si_value.sival_ptr != timer)
    return false;
  const std::uint64_t periods = 1 + static_cast<std::uint64_t>(info.si_overrun);
  if (const auto place = record::take_sample(context, periods * period_ns)) {
    const record::ToolScope scope;
    record::note_occupancy(clock::monotonic_ns(), period_ns, periods,
                           place == record::SamplePlace::kProgram);
  }
  return true;
}

void disarm_timers(Trigger reason) {
  // In a forked child, the same numbers may be the program's timers.
  if (trigger.get() != Trigger::kTimer || !runtime::ensure_started()) return;
  trigger.set(reason);
  record::for_each_thread([](const record::Thread& thread) {
    if (const ThreadTimer* timer = Timers::of(thread)) timer->disarm();
  });
}

// Not in a Source's start, since only after all of those is it known whether the event counts.
Trigger choose_trigger() {
  const Sampling& sampling = runtime::options().sampling;
  if (!sampling.event.empty() && !record::fell_back_to_timer()) {
    adopt_signal_of_papi();
    return Trigger::kEvent;
  }
  const double per_second =
      sampling.event.empty() ? sampling.per_second : Options().sampling.per_second;
  if (per_second <= 0) return Trigger::kNone;
  period_ns = std::llround(std::clamp(1e9 / per_second, 1e3, 1e15));
  if (!claim_signal(sample_if_due)) return Trigger::kEvictedTimer;
  runtime::set_measured(profile::topic::kSamples);
  return Trigger::kTimer;
}

void thread_begins(record::Thread& thread) {
  if (trigger.get() == Trigger::kUndecided) trigger.set(choose_trigger());
  if (trigger.get() != Trigger::kNone) record::prepare_for_samples(thread);
  if (trigger.get() == Trigger::kEvent) unblock_signal();
  if (trigger.get() != Trigger::kTimer) return;
  record::track_occupancy(thread);
  ThreadTimer* timer = Timers::get(thread);
  if (timer == nullptr || !timer->start(period_ns)) {
    runtime::warning("sampling-timer",
                     "Some threads have no samples, because the kernel gave them no timer. Raise "
                     "the limit on pending signals (ulimit -i).");
  }
}

void thread_ends(record::Thread&) {
  if (ThreadTimer* timer = Timers::existing()) timer->end();
}

void stop_if_evicted() {
  if (!is_signal_still_ours()) disarm_timers(Trigger::kEvictedTimer);
}

void stop() {
  stop_if_evicted();
  disarm_timers(Trigger::kStoppedTimer);
}

void collect(record::Capture& capture) {
  stop_if_evicted();
  if (trigger.get() == Trigger::kEvictedTimer) {
    runtime::set_measured(profile::topic::kSamples, false);
    runtime::notice("sampling-signal",
                    "Functions and lines were not sampled, because the program took over the "
                    "sampler's signal. Attach with `waitscope run`, which can share it.");
    return;
  }
  if (trigger.get() == Trigger::kNone) return;
  const Sampling& sampling = runtime::options().sampling;
  capture.shared.add<profile::SamplingRow>(
      {trigger.get() == Trigger::kEvent ? profile::SamplingRow{sampling.event, sampling.period}
                                        : profile::SamplingRow{"", period_ns}});
  record::collect_samples(capture);
}

WAITSCOPE_SOURCE(sampler, .thread_begins = thread_begins, .thread_ends = thread_ends,
                 .job_begins = record::mark_samples_so_far_as_startup, .stop = stop,
                 .collect = collect);

}  // namespace
}  // namespace waitscope::sampler
