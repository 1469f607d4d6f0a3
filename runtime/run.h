#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "aggregator/merge/transport.h"
#include "aggregator/profile/profile.h"
#include "aggregator/trace/clock_alignment.h"
#include "runtime/process.h"
#include "support/clock.h"
#include "support/options.h"

namespace waitscope::runtime {

// The state of the run in this process. Made once and never destroyed.
struct Run {
  explicit Run(Options options) : options(std::move(options)) {}

  const Options options;
  const Process process;
  std::atomic<std::uint32_t> openmp_threads{0};

  // Guards the rest, and is held while a snapshot is taken.
  std::timed_mutex mutex;
  bool uses_mpi = false;
  bool has_ended = false;
  // The last figures while they await the other ranks, for the snapshot thread to save once.
  const profile::Profile* unsaved_last_figures = nullptr;
  std::uint32_t rank = 0;
  std::uint32_t size = 1;
  merge::Transport* transport = nullptr;
  Ticks account_begin = 0;
  Ticks account_begin_wall = 0;
  std::optional<trace::ClockAlignment> trace_clock;  // Present if the job writes a trace.
  bool has_chosen_directory = false;
  bool made_directory = false;
  std::string directory;  // Absolute; empty if none could be made.
};

// Null unless the tool has started in this process and records it.
Run* active_run() noexcept;
bool is_forked_child() noexcept;

// This process's profile up to now. The caller holds run.mutex.
profile::Profile capture_profile(Run& run, bool is_finished);

}  // namespace waitscope::runtime
