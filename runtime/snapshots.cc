#include "runtime/snapshots.h"

#include <fmt/core.h>
#include <pthread.h>
#include <semaphore.h>

#include <utility>

#include "aggregator/profile/profile_file.h"
#include "aggregator/profile/run_directory.h"
#include "runtime/directory.h"
#include "runtime/helper_thread.h"
#include "runtime/remarks.h"
#include "runtime/runtime.h"
#include "runtime/snapshot_schedule.h"
#include "support/contain.h"

namespace waitscope::runtime {
namespace {

constinit sem_t wake_up{};

void take_turn(Run& run) {
  const std::scoped_lock lock(run.mutex);
  if (run.unsaved_last_figures != nullptr && !run.directory.empty()) {
    profile::write_profile(profile::snapshot_path(run.directory, run.rank),
                           *std::exchange(run.unsaved_last_figures, nullptr));
  }
  if (run.has_ended) return;
  if (!run.has_chosen_directory) {
    // Launched ranks wait for MPI_Init, where they agree on one directory.
    if (launched_processes() > 1 || !is_the_program(run.process, run.openmp_threads > 0)) return;
    choose_directory(run);
    print_own_warnings();
  }
  write_snapshot(run, false);
}

SnapshotSchedule make_schedule(Run& run) {
  const std::scoped_lock lock(run.mutex);
  return {run.options.snapshot, run.rank, run.size};
}

void* keep_writing(void* argument) {
  Run& run = *static_cast<Run*>(argument);
  pthread_setname_np(pthread_self(), "waitscope");
  while (snapshots_are_running) {
    const std::uint64_t start_ns = clock::monotonic_ns();
    for (SnapshotSchedule schedule = make_schedule(run);
         sleep_until(wake_up, start_ns + static_cast<std::uint64_t>(schedule.due_s() * 1e9));
         schedule.advance(static_cast<double>(clock::monotonic_ns() - start_ns) / 1e9)) {
      contain("taking a snapshot", [&] { take_turn(run); });
    }
  }
  return nullptr;
}

}  // namespace

void start_snapshots(Run& run) noexcept {
  if (run.options.snapshot == 0) return;
  sem_init(&wake_up, 0, 0);
  snapshots_are_running = true;
  const auto begin = [](void* argument) {
    const record::ToolScope scope;
    return keep_writing(argument);
  };
  pthread_t thread{};
  if (start_helper_thread(thread, begin, &run)) {
    pthread_detach(thread);
  } else {
    snapshots_are_running = false;
    notice("no-snapshots", "The thread that writes snapshots could not be started.");
  }
}

void restart_snapshots() noexcept {
  if (snapshots_are_running) sem_post(&wake_up);
}

void stop_snapshots() noexcept {
  if (snapshots_are_running.exchange(false)) sem_post(&wake_up);
}

bool write_snapshot(Run& run, bool is_finished) noexcept {
  if (run.directory.empty()) return false;
  bool is_written = false;
  contain("writing a snapshot", [&] {
    try {
      profile::write_profile(profile::snapshot_path(run.directory, run.rank),
                             capture_profile(run, is_finished));
      is_written = true;
    } catch (const std::system_error& error) {
      notice("snapshot-failed", fmt::format("A snapshot was lost: {}.", error.what()));
    }
  });
  return is_written;
}

}  // namespace waitscope::runtime
