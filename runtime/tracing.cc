#include "runtime/tracing.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include "aggregator/merge/alone.h"
#include "aggregator/merge/tree.h"
#include "aggregator/trace/conventions.h"
#include "aggregator/trace/recording.h"
#include "runtime/directory.h"
#include "runtime/reporter.h"
#include "runtime/runtime.h"
#include "runtime/tool_work.h"
#include "support/contain.h"

namespace waitscope::runtime {
namespace {

constexpr double kFlushingWorthANotice = 0.01;  // Of the run.

constinit trace::Recording* recording = nullptr;

void discard_recording() {
  if (recording != nullptr) std::exchange(recording, nullptr)->discard();
}

Id host_id() {
  utsname system{};
  uname(&system);
  return id_of(system.nodename);
}

}  // namespace

void start_trace(Run& run) {
  if (!run.options.trace) return;
  // Threads that outlive the run still reach it, so it is never freed.
  static trace::Recording* const only = recording =
      new trace::Recording([&run] { return nearest_existing_directory(run); });
  record::start_tracing(
      [](record::TraceBuffer& buffer) {
        const ToolWork work;
        only->spill(buffer);
      },
      std::min(trace::kMostBufferBytes, run.options.memory / 4));
  clock::add_pause_listener([](bool is_paused) { only->note_pause(is_paused); });
  merge::Alone alone;
  run.trace_clock.emplace(alone);
}

void begin_traced_job(Run& run) noexcept {
  if (recording != nullptr) recording->ranks = run.size;
  if (run.size == 1) return;
  if (run.transport != nullptr &&
      !merge::broadcast(*run.transport, run.options.trace ? "trace" : "").empty()) {
    run.trace_clock.emplace(*run.transport);
    return;
  }
  if (recording != nullptr) {
    warning("trace", run.transport == nullptr
                         ? "There is no trace: its clocks are aligned by the merge, which is off."
                         : "There is no trace: WAITSCOPE_TRACE is not set on rank 0.");
  }
  run.trace_clock.reset();
  discard_recording();
}

void stop_trace(Run& run) noexcept {
  if (recording == nullptr) return;
  const bool has_stopped = contain("stopping the trace", [&] {
    recording->stop();
    if (!recording->why_cut.empty()) {
      warning("trace-cut", fmt::format("The trace of rank {} ends early: {}. The profile is whole.",
                                       run.rank, recording->why_cut));
    }
    const auto flushing = static_cast<double>(recording->longest_flushing);
    if (flushing < kFlushingWorthANotice * static_cast<double>(clock::now() - run.account_begin)) {
      return;
    }
    notice(
        "trace-flushes",
        fmt::format("A thread of rank {} stood still for {:.3f} s while its trace went to disk. "
                    "The trace marks those pauses; here they are part of the regions around them.",
                    run.rank, flushing * clock::nanoseconds_per_tick() * 1e-9));
  });
  if (!has_stopped) discard_recording();
}

void write_trace(Run& run, merge::Transport& transport, const FinalProfile& merged) noexcept {
  if (!run.trace_clock) return;
  const trace::ClockLine line = run.trace_clock->finish(transport, host_id());
  if (recording != nullptr && merged.is_saved) {
    contain("writing the trace", [&] {
      run_reporter(
          {"write-trace", recording->hand_over(run.directory, run.rank, line, merged.all_arrived)});
    });
  }
  discard_recording();
  merge::barrier(transport);
}

}  // namespace waitscope::runtime
