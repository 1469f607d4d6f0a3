#include "runtime/source.h"

#include "aggregator/profile/run_rows.h"
#include "probes/threads/holders.h"
#include "probes/threads/wait.h"
#include "support/interpose.h"
#include "support/options.h"

namespace waitscope::probes::threads {
namespace {

constinit bool is_on = false;

void start() {
  is_on = runtime::options().probes.threads && stands_in_front_of_libc();
  runtime::set_measured(profile::topic::kThreads, is_on);
}

void thread_begins(record::Thread& thread) {
  if (is_on) begin_noting_locks(thread);
}

// The next thread may take over the records.
void thread_ends(record::Thread&) { own_recent_locks = nullptr; }

WAITSCOPE_SOURCE(threads, .start = start, .thread_begins = thread_begins,
                 .thread_ends = thread_ends, .collect = add_waits);

}  // namespace
}  // namespace waitscope::probes::threads
