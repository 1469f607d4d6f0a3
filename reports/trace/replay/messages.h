#pragma once

#include <memory>

#include "reports/trace/replay/stage.h"

namespace waitscope::trace {

// A message, of which one end may still be to come.
struct Transfer {
  struct End {
    Mark posted;
    Mark awaited;  // The call that completes it, if that is another one.
  };

  End send, receive;
  std::uint64_t number = 0;  // In its channel.
  std::uint64_t sent_ns = 0;
  std::uint64_t bytes = 0;
  Id channel = 0;
  std::uint32_t waiter = kNoIndex;  // A rank to wake for the send.
  bool lacks_an_end = false;        // It fell in a pause.
  bool is_received = false;
};
using TransferPointer = std::shared_ptr<Transfer>;

// Pairs the n-th send with the n-th receive that was posted for one sender, receiver, communicator
// and tag. A wildcard counts as what it received.
class Messages {
 public:
  explicit Messages(Stage& stage) : stage_(stage) {}

  TransferPointer send(const Strand& sender, const Event& event, std::uint64_t sent_ns);
  // `event` is the one that completes the receive.
  TransferPointer post(const Strand& receiver, const Event& event);
  // The message that a receive would get if it were posted now; null if it has not been sent.
  const Transfer* next_for(std::uint32_t receiver, const Event& event);
  void cancel_send(const Transfer& transfer);

 private:
  struct Channel {
    std::uint64_t sends = 0;
    std::uint64_t posts = 0;
    std::vector<TransferPointer> open;  // From `first` on, all with the same one end.
    std::size_t first = 0;
  };

  TransferPointer pair(Id key, bool is_send, std::uint64_t skipped);

  Stage& stage_;
  FlatMap<Channel> channels_;
};

}  // namespace waitscope::trace
