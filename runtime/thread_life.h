#pragma once

#include "aggregator/record/thread.h"

namespace waitscope::runtime {

// Gives the calling thread its records until it ends. The tool must have started.
record::Thread* attach_started_thread(record::ThreadRole role) noexcept;

}  // namespace waitscope::runtime
