#pragma once

#include "aggregator/merge/transport.h"

namespace waitscope::merge {

// For a job of one rank.
class Alone : public Transport {
 public:
  Alone() : Transport(0, 1) {}
  void send(std::uint32_t, std::string_view) noexcept override {}
  std::string receive(std::uint32_t) noexcept override { return {}; }
};

}  // namespace waitscope::merge
