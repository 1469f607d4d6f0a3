#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace waitscope::merge {

// Messages between the ranks of a job, in order for each pair, apart from all of the program's.
class Transport {
 public:
  Transport(std::uint32_t rank, std::uint32_t size) : rank(rank), size(size) {}
  virtual ~Transport() = default;

  // Returns only once the message is being received, so that no rank's queue grows with the job.
  virtual void send(std::uint32_t to, std::string_view bytes) noexcept = 0;
  // Always takes one message; gives an empty one if it cannot be held or did not arrive whole.
  virtual std::string receive(std::uint32_t from) noexcept = 0;

  const std::uint32_t rank;
  const std::uint32_t size;
};

}  // namespace waitscope::merge
