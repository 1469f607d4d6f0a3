#include "runtime/job.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <memory>

#include "aggregator/merge/alone.h"
#include "aggregator/merge/tree.h"
#include "aggregator/record/capture.h"
#include "runtime/directory.h"
#include "runtime/each_source.h"
#include "runtime/final_profile.h"
#include "runtime/interrupted_allocator.h"
#include "runtime/remarks.h"
#include "runtime/reporter.h"
#include "runtime/runtime.h"
#include "runtime/snapshots.h"
#include "runtime/spare_descriptors.h"
#include "runtime/tracing.h"
#include "support/words.h"

namespace waitscope::runtime {
namespace {

// On rank 0, between end_job and report_job.
constinit ProfileOutput* finished_profile = nullptr;
constinit std::uint64_t shutdown_begin_ns = 0;

// Runs `step` as the tool, with the run to itself.
template <typename Step>
void with_run(const char* doing, Step step) noexcept {
  Run* run = active_run();
  if (run == nullptr) return;
  const ToolWork work;
  const std::scoped_lock lock(run->mutex);
  const SpareDescriptors spare;
  contain(doing, [&] { step(*run); });
}

void point_to_snapshots(const Run& run, std::string_view why) {
  log::warn("{} For the report, run: waitscope report {}", why,
            path_for_shell(shown_directory(run)));
}

// No later snapshot will make up for this one, so it gets a second try.
bool write_last_snapshot(Run& run) {
  return write_snapshot(run, true) || write_snapshot(run, true);
}

void finish_with_merge(Run& run, merge::Transport& transport) {
  FinalProfile merged = merge_final_profile(run, transport);
  if (merged.is_saved) remove_snapshot(run);
  const bool has_snapshot = !merged.is_saved && write_last_snapshot(run);
  write_trace(run, transport, merged);
  if (transport.rank != 0) return;
  finished_profile = merged.output.release();
  shutdown_begin_ns = merged.all_arrived_ns;
  print_own_warnings();
  if (finished_profile != nullptr) return;
  if (has_snapshot) return point_to_snapshots(run, "The ranks could not be merged.");
  log::warn("The profile is lost, for lack of memory, descriptors or disk space.");
}

void finish_without_merge(Run& run) {
  const bool is_saved = write_last_snapshot(run);
  if (run.rank == 0 || run.made_directory) print_own_warnings();
  if (!is_saved && !run.directory.empty()) {
    log::warn("Rank {} cannot write its figures to {}.", run.rank, shown_directory(run));
  } else if (run.made_directory) {
    point_to_snapshots(run, "The ranks are not merged.");
  }
}

void finish(Run& run) {
  if (std::exchange(run.has_ended, true)) return;
  for_each_source(&Source::stop);
  stop_trace(run);
  merge::Alone alone;
  if (run.transport == nullptr && run.size > 1) {
    finish_without_merge(run);
  } else {
    finish_with_merge(run, run.transport != nullptr ? *run.transport : alone);
  }
  stop_snapshots();
}

void report(Run& run) {
  const std::unique_ptr<ProfileOutput> output(std::exchange(finished_profile, nullptr));
  if (!output) return;
  std::vector<std::string> arguments = {
      "finish", output->path(),
      fmt::format("--shutdown-ns={}", clock::monotonic_ns() - shutdown_begin_ns)};
  if (output->is_on_disk()) {
    arguments.push_back("--directory=" + run.directory);
    arguments.push_back("--shown-as=" + shown_directory(run));
    if (run.trace_clock) arguments.emplace_back("--trace");
  }
  if (run_reporter(std::move(arguments)) || !output->is_on_disk()) return;
  point_to_snapshots(run, "The profile is saved, but the reports could not be written.");
}

// For ends that may come at any moment, even from a signal handler on a thread that holds the
// mutex.
template <typename Step>
void with_run_unless_stuck(Step step) noexcept {
  Run* run = active_run();
  if (run == nullptr || record::thread_binding.is_in_tool || has_interrupted_allocator()) return;
  const ToolWork work;
  const std::unique_lock lock(run->mutex, std::chrono::seconds(10));
  const SpareDescriptors spare;
  if (lock && !run->has_ended) contain("ending the run", [&] { step(*run); });
}

void save_unfinished(const char* how) noexcept {
  with_run_unless_stuck([&](Run& run) {
    const std::string why = fmt::format("Rank {} {}.", run.rank, how);
    notice("unfinished", why);
    if (run.uses_mpi && write_snapshot(run, false) && (run.rank == 0 || run.size <= 4)) {
      point_to_snapshots(run, why);
    }
  });
}

[[gnu::destructor]] void at_exit() {
  with_run_unless_stuck([](Run& run) {
    if (run.uses_mpi) {
      // A later destructor may yet call MPI_Finalize. A handler added now runs after them all.
      abi::__cxa_atexit([](void*) { save_unfinished("ended without MPI_Finalize"); }, nullptr,
                        nullptr);
    } else if (run.has_chosen_directory || is_the_program(run.process, run.openmp_threads > 0)) {
      choose_directory(run);
      finish(run);
      report(run);
    }
  });
}

}  // namespace

void begin_job(std::uint32_t rank, std::uint32_t size, merge::Transport* transport) noexcept {
  with_run("beginning the job", [&](Run& run) {
    // Snapshots from before MPI_Init, as a process on its own, are of no use to a rank of a job.
    if (run.made_directory && size > 1 && (rank != 0 || transport == nullptr))
      abandon_directory(run);
    run.uses_mpi = true;
    run.rank = rank;
    run.size = size;
    run.transport = transport;
    if (transport == nullptr) {
      choose_directory(run, size > 1);
    } else {
      if (rank == 0) choose_directory(run);
      run.directory = merge::broadcast(*transport, std::move(run.directory));
      run.has_chosen_directory = true;
    }
    begin_traced_job(run);
    if (rank == 0) contain("printing warnings", print_own_warnings);
    for_each_source(&Source::job_begins);
    // All ranks begin their accounts together, so their lengths tell who was last at the end.
    if (transport != nullptr) merge::barrier(*transport);
    restart_snapshots();
    run.account_begin = clock::now();
    run.account_begin_wall = clock::wall();
    record::mark_end_of_startup(run.account_begin);
  });
}

void end_job() noexcept { with_run("ending the job", finish); }

void report_job() noexcept { with_run("reporting", report); }

void save_before_abort() noexcept { save_unfinished("called MPI_Abort"); }

}  // namespace waitscope::runtime
