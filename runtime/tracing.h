#pragma once

#include "runtime/final_profile.h"
#include "runtime/run.h"

// The steps of a traced run. Without WAITSCOPE_TRACE on rank 0 they record nothing.
namespace waitscope::runtime {

// Before any thread has attached.
void start_trace(Run& run);

// The caller holds run.mutex for the rest. This one is collective if there is a transport.
void begin_traced_job(Run& run) noexcept;

// Before the last figures are taken, so that the profile has its notices.
void stop_trace(Run& run) noexcept;

// Collective. Each rank has its own events written; rank 0 adds the definitions when it reports.
void write_trace(Run& run, merge::Transport& transport, const FinalProfile& merged) noexcept;

}  // namespace waitscope::runtime
