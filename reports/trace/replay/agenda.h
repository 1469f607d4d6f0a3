#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace waitscope::trace {

// Which of a fixed number of parties is due first: a tournament over their keys.
class Agenda {
 public:
  static constexpr std::uint64_t kDone = ~std::uint64_t{0};

  explicit Agenda(std::uint32_t parties) : entries_(2 * std::size_t{std::max(parties, 1U)}) {}

  void set(std::uint32_t party, std::uint64_t key) {
    std::size_t at = entries_.size() / 2 + party;
    Entry winner = entries_[at] = {key, party};
    for (; at > 1; at /= 2) {
      if (entries_[at ^ 1].key < winner.key) winner = entries_[at ^ 1];
      entries_[at / 2] = winner;
    }
  }

  bool is_empty() const { return entries_[1].key == kDone; }
  // Of those with equal keys, the one that was set last.
  std::uint32_t first() const { return entries_[1].party; }
  std::uint64_t first_key() const { return entries_[1].key; }

 private:
  struct Entry {
    std::uint64_t key = kDone;
    std::uint32_t party = 0;
  };

  std::vector<Entry> entries_;
};

}  // namespace waitscope::trace
