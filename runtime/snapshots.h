#pragma once

#include "runtime/run.h"

namespace waitscope::runtime {

// While it is true, the helper thread exists.
inline constinit std::atomic<bool> snapshots_are_running{false};

// Starts the helper thread that writes snapshots, with every signal blocked.
void start_snapshots(Run& run) noexcept;
// Begins the schedule again from 1 s, now that the job's size is known.
void restart_snapshots() noexcept;
void stop_snapshots() noexcept;

// Says whether it is on disk. The caller holds run.mutex.
bool write_snapshot(Run& run, bool is_finished) noexcept;

}  // namespace waitscope::runtime
