#include "probes/threads/holders.h"

#include "aggregator/record/per_thread.h"

namespace waitscope::probes::threads {
namespace {

// A thread that loses its place to a later one is an unknown holder.
constinit std::array<Relaxed<const RecentLocks*>, 8192> by_system_id{};

auto& place_of(pid_t thread) { return by_system_id[thread % by_system_id.size()]; }

}  // namespace

void begin_noting_locks(record::Thread& own_thread) {
  own_recent_locks = record::PerThread<RecentLocks>::get(own_thread);
  if (own_recent_locks == nullptr) return;
  const auto system_id = static_cast<pid_t>(own_thread.system_id.get());
  own_recent_locks->system_id.set(system_id);
  place_of(system_id).publish(own_recent_locks);
}

const void* holder_site(pid_t holder, const void* lock) {
  const RecentLocks* locks = place_of(holder).acquire();
  return locks != nullptr && locks->system_id.get() == holder ? locks->site_of(lock) : nullptr;
}

}  // namespace waitscope::probes::threads
