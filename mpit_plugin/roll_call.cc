#include "mpit_plugin/roll_call.h"

#include <unistd.h>

#include <cmath>

#include "runtime/helper_thread.h"
#include "runtime/runtime.h"
#include "support/log.h"
#include "support/options.h"

namespace waitscope::mpi {

RollCall::RollCall(int rank, int size) {
  // Low ranks give up first, so that the job ends with one message and not thousands.
  const double patience = runtime::options().merge_timeout;
  seconds_ = patience * (1 + size / 4096.0) + std::log2(1 + rank);
  sem_init(&answered_, 0, 0);
  is_watched_ = patience > 0 && runtime::start_helper_thread(watcher_, watch, this);
}

RollCall::~RollCall() {
  sem_post(&answered_);
  if (is_watched_) pthread_join(watcher_, nullptr);
  sem_destroy(&answered_);
}

void* RollCall::watch(void* self) {
  auto& roll_call = *static_cast<RollCall*>(self);
  const auto end = clock::monotonic_ns() + static_cast<std::uint64_t>(1e9 * roll_call.seconds_);
  if (runtime::sleep_until(roll_call.answered_, end)) {
    log::error(
        "Not every rank has joined the tool {:.0f} s after MPI_Init, so the job is ended. Attach "
        "Waitscope to all ranks with the same WAITSCOPE_MERGE, or set WAITSCOPE_MERGE=off to "
        "profile only some. If the job is just slow to start, raise WAITSCOPE_MERGE_TIMEOUT.",
        roll_call.seconds_);
    _exit(1);
  }
  return nullptr;
}

}  // namespace waitscope::mpi
