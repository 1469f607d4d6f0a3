#pragma once

namespace waitscope::runtime {

// Whether the calling thread is in a signal handler that interrupted malloc or its kin. A handler
// may call exit() there, and allocating would then wait for ever for the allocator's lock.
bool has_interrupted_allocator() noexcept;

}  // namespace waitscope::runtime
