#pragma once

#include <memory>

#include "reports/trace/replay/stage.h"

namespace waitscope::trace {

// One collective operation, as far as its members have reached it.
struct Operation {
  Id key = 0;
  std::uint32_t members = 0;
  std::uint32_t arrived = 0;
  std::uint32_t departed = 0;
  Mark latest;   // The last arrival.
  Mark awaited;  // The last call that completes a non-blocking one.
  std::optional<std::uint64_t> root_ns;
  // Of a scan, by rank in the communicator: its arrival plus 1, and up to `scanned` the latest such
  // time of any rank that far.
  std::vector<std::uint64_t> arrivals;
  std::uint32_t scanned = 0;
  std::vector<std::uint32_t> waiters;
};

// One member's part in an operation.
struct Attendance {
  std::shared_ptr<Operation> operation;
  Flow needs = Flow::kNone;  // Whom it cannot end without.
  profile::WaitPattern pattern = profile::WaitPattern::kAllToAll;
  std::uint32_t position = 0;  // In a scan.
};

// Pairs the n-th collective calls of a communicator's members.
class Collectives {
 public:
  explicit Collectives(Stage& stage) : stage_(stage) {}

  // `event` describes the operation. The attendance has none if nobody can wait in it.
  Attendance arrive(const Strand& strand, const Event& event);
  // When the last of those that it needs arrived; nothing if one of them has not.
  static std::optional<std::uint64_t> ready_time(const Attendance& attendance);
  void depart(const Attendance& attendance);

 private:
  Id key_for(const Strand& strand, const Event& event);
  std::uint32_t position_in(std::uint32_t communicator, std::uint32_t rank);

  Stage& stage_;
  FlatMap<std::uint64_t> sequences_;
  FlatMap<std::uint32_t> positions_;
  FlatMap<std::shared_ptr<Operation>> open_;
};

}  // namespace waitscope::trace
