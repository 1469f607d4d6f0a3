#include "aggregator/record/waits_log.h"

#include <sched.h>

namespace waitscope::record::waits {

CollectiveLog::Instance CollectiveLog::Entry::get() const {
  return {{instance.acquire(), rarity.acquire()},
          members.acquire(),
          node.acquire(),
          duration.acquire()};
}

void CollectiveLog::Entry::set(const Instance& from) {
  instance.publish(from.key.instance);
  rarity.publish(from.key.rarity);
  members.publish(from.members);
  node.publish(from.node);
  duration.publish(from.duration);
}

void CollectiveLog::add(Arena& arena, const Instance& instance) {
  if (entries_ == nullptr) {
    entries_ = static_cast<Entry*>(arena.allocate(kCapacity * sizeof(Entry), Need::kSite));
  }
  while (size_.get() == kCapacity && halvings_ < 63) halve();
  if (entries_ == nullptr) halvings_ = 63;
  if (halvings_ == 63 || instance.key.priority() > priority_limit()) return;
  entries_[size_.get()].set(instance);
  size_.publish(size_.get() + 1);
}

void CollectiveLog::halve() {
  ++halvings_;
  version_.add(1);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < size_.get(); ++i) {
    const Instance instance = entries_[i].get();
    if (instance.key.priority() <= priority_limit()) entries_[kept++].set(instance);
  }
  size_.publish(kept);
  version_.publish(version_.get() + 1);
}

std::vector<CollectiveLog::Instance> CollectiveLog::read() const {
  // Not for ever, since the writer may have been stopped half-way.
  for (int attempt = 0; attempt < 100; ++attempt, sched_yield()) {
    const std::uint64_t version = version_.acquire();
    std::vector<Instance> instances(size_.acquire());
    for (std::size_t i = 0; i < instances.size(); ++i) instances[i] = entries_[i].get();
    if (version % 2 == 0 && version == version_.acquire()) return instances;
  }
  return {};
}

}  // namespace waitscope::record::waits
