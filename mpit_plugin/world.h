#pragma once

#include <atomic>

// The job: all processes that were started together.
namespace waitscope::mpi {

enum class Phase { kBefore, kRunning, kAfter };
inline constinit std::atomic<Phase> world_phase{Phase::kBefore};

// While it is, MPI has our ABI and the tool may call it.
inline bool world_is_running() { return world_phase == Phase::kRunning; }

// Both are collective unless merging is off.
void begin_world_job(bool from_session) noexcept;
void end_world_job() noexcept;

}  // namespace waitscope::mpi
