#pragma once

#include <vector>

#include "aggregator/record/waits.h"

namespace waitscope::record::waits {

// The collectives of one thread whose priority is under a limit, which halves when they fill it.
class CollectiveLog {
 public:
  struct Instance {
    CollectiveKey key;
    std::uint32_t members;
    const Node* node;
    Ticks duration;
  };

  void add(Arena& arena, const Instance& instance);
  std::uint64_t priority_limit() const { return ~std::uint64_t{0} >> halvings_; }

  // Any thread may call this.
  std::vector<Instance> read() const;

 private:
  static constexpr std::size_t kCapacity = 2048;

  struct Entry {
    Relaxed<Id> instance;
    Relaxed<std::uint32_t> rarity;
    Relaxed<std::uint32_t> members;
    Relaxed<const Node*> node;
    Relaxed<Ticks> duration;

    Instance get() const;
    void set(const Instance& from);
  };

  void halve();

  Entry* entries_ = nullptr;
  Relaxed<std::size_t> size_;
  Relaxed<std::uint64_t> version_;  // Odd while entries move.
  unsigned halvings_ = 0;
};

}  // namespace waitscope::record::waits
