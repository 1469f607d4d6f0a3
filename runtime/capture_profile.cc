#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

#include "aggregator/profile/run_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/threads.h"
#include "runtime/each_source.h"
#include "runtime/remarks.h"
#include "runtime/run.h"
#include "runtime/runtime.h"
#include "support/system/kernel_files.h"
#include "support/version.h"

namespace waitscope::runtime {
namespace {

// Not getrusage, whose peak survives exec and so may be the launcher's.
std::uint64_t peak_resident_bytes() {
  return 1024 * number_after(read_kernel_file("/proc/self/status"), "VmHWM:").value_or(0);
}

profile::RankRow describe_rank(const Run& run, const record::Capture& capture, Ticks wall,
                               bool is_finished) {
  utsname system{};
  uname(&system);
  const Ticks paused =
      clock::elapsed(capture.now - run.account_begin, wall - run.account_begin_wall);
  return {.host = system.nodename,
          .pid = static_cast<std::uint32_t>(getpid()),
          .start_unix_ns = run.process.start_unix_ns,
          .account_begin_ns = capture.nanoseconds_since_start(run.account_begin),
          .account_end_ns = capture.nanoseconds_since_start(capture.now),
          .account_paused_ns = clock::needs_slow_read.get() ? capture.nanoseconds(paused) : 0,
          .capture_unix_ns = clock::unix_ns(),
          .finished = is_finished,
          .ends_paused = clock::paused(),
          .capacity = std::max(run.openmp_threads.load(), 1U),
          .peak_resident_bytes = peak_resident_bytes(),
          .tool_bytes = record::memory_in_use()};
}

void note_lost_detail(const Run& run) {
  if (record::memory_was_refused()) {
    notice("memory-cap",
           fmt::format("The records ran out of memory (WAITSCOPE_MEMORY is {} MB), so later call "
                       "paths are folded into their sites or regions. Totals are exact.",
                       run.options.memory >> 20));
  }
  record::for_each_thread([](const record::Thread& thread) {
    if (thread.tree().gave_up_unwinding()) {
      notice("unwinding-budget",
             "The program has too many distinct call paths to follow cheaply, so some calls are "
             "shown at their sites without their callers. Totals are exact.");
    }
    if (thread.nested_too_deeply.get()) {
      notice(
          "nesting-limit",
          fmt::format("Regions were nested over {} deep. Deeper ones are counted, and their time "
                      "is with the regions around them.",
                      record::Thread::kMostOpenVisits));
    }
  });
}

}  // namespace

profile::Profile capture_profile(Run& run, bool is_finished) {
  const Ticks now = clock::now();
  const Ticks wall = clock::wall();
  record::Capture capture(run.rank, now);
  const profile::RankRow rank = describe_rank(run, capture, wall, is_finished);
  capture.own.add<profile::RankRow>({rank});
  capture.add_threads();
  if (!for_each_source(&Source::collect, capture)) {
    warning("collect-failed",
            "Some figures could not be collected, for lack of memory or descriptors.");
  }
  capture.finish();
  note_lost_detail(run);
  add_remarks(capture.shared, run.rank);
  const Process& process = run.process;
  capture.shared.add<profile::RunRow>(
      {{run.size, run.uses_mpi, is_finished, process.start_unix_ns, run.rank, process.program,
        process.command, process.working_directory, kVersion, 0,
        rank.account_end_ns - rank.account_begin_ns + rank.account_paused_ns}});
  return {std::move(capture.shared), {{run.rank, profile::pack(capture.own)}}};
}

}  // namespace waitscope::runtime
