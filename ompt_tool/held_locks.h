#pragma once

#include <array>
#include <cstdint>

#include "aggregator/record/node.h"

namespace waitscope::ompt {

// The locks that one thread holds. They may be released in any order.
class HeldLocks {
 public:
  static constexpr std::size_t kMost = 256;

  struct Hold {
    std::uint64_t lock;
    const record::Node* node;  // Null for none.
    Ticks since;
  };

  // False if it has to forget the oldest.
  bool add(const Hold& hold) {
    at(end_++) = hold;
    if (end_ - begin_ <= kMost) return true;
    ++begin_;
    return false;
  }

  Hold take(std::uint64_t lock) {
    for (std::size_t i = end_; i-- != begin_;) {
      if (at(i).lock != lock) continue;
      const Hold hold = at(i);
      at(i) = at(--end_);
      return hold;
    }
    return {};
  }

 private:
  Hold& at(std::size_t i) { return holds_[i % kMost]; }

  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::array<Hold, kMost> holds_;
};

}  // namespace waitscope::ompt
