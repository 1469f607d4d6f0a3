#pragma once

#include <cstdint>
#include <unordered_map>

#include "support/id.h"

namespace waitscope::trace::otf2 {

// Numbers things from 0 in the order in which they are met.
class Numbering {
 public:
  // Calls define(number) for a new one, which may meet others meanwhile.
  template <typename Define>
  std::uint32_t of(Id id, Define define) {
    const auto [known, is_new] = numbers_.try_emplace(id, numbers_.size());
    const std::uint32_t number = known->second;
    if (is_new) define(number);
    return number;
  }

  std::uint32_t of(Id id) {
    return of(id, [](std::uint32_t) {});
  }

  std::size_t size() const { return numbers_.size(); }

 private:
  std::unordered_map<Id, std::uint32_t> numbers_;
};

}  // namespace waitscope::trace::otf2
