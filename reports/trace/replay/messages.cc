#include "reports/trace/replay/messages.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

// While a rank is paused, nothing takes the messages for it.
constexpr std::size_t kMostOpenInPause = 4096;

Id channel_key(std::uint32_t sender, std::uint32_t receiver, const Event& event) {
  return combine(key_of(sender, receiver), std::uint64_t{event.subject} << 32 | event.tag);
}

}  // namespace

TransferPointer Messages::pair(Id key, bool is_send, std::uint64_t skipped) {
  Channel& channel = channels_[key];
  std::uint64_t& own = is_send ? channel.sends : channel.posts;
  const std::uint64_t other = is_send ? channel.posts : channel.sends;
  const bool others_are_open = other > own;
  const std::uint64_t number = own += skipped + 1;

  TransferPointer transfer;
  const auto take_first = [&] {
    TransferPointer first = std::move(channel.open[channel.first++]);
    if (first->waiter != kNoIndex) stage_.wake(std::exchange(first->waiter, kNoIndex));
    return first;
  };
  while (others_are_open && channel.first < channel.open.size() &&
         channel.open[channel.first]->number <= number) {
    TransferPointer first = take_first();
    first->lacks_an_end = first->number < number;
    if (!first->lacks_an_end) transfer = std::move(first);
  }
  if (!transfer) {
    transfer = std::make_shared<Transfer>();
    transfer->number = number;
    transfer->channel = key;
    transfer->lacks_an_end = number <= other;
    if (!transfer->lacks_an_end) channel.open.push_back(transfer);
  }
  if (stage_.paused_ranks > 0 && channel.open.size() - channel.first > kMostOpenInPause) {
    take_first()->lacks_an_end = true;
  }
  if (channel.sends == channel.posts) {
    channels_.erase(key);
  } else if (2 * channel.first >= channel.open.size()) {
    channel.open.erase(channel.open.begin(),
                       channel.open.begin() + static_cast<std::ptrdiff_t>(channel.first));
    channel.first = 0;
  }
  return transfer;
}

TransferPointer Messages::send(const Strand& sender, const Event& event, std::uint64_t sent_ns) {
  TransferPointer transfer = pair(channel_key(sender.rank, event.peer, event), true, event.count);
  transfer->send.posted = sender.here;
  transfer->sent_ns = sent_ns;
  transfer->bytes = event.amount;
  return transfer;
}

TransferPointer Messages::post(const Strand& receiver, const Event& event) {
  TransferPointer transfer =
      pair(channel_key(event.peer, receiver.rank, event), false, event.count);
  transfer->receive.posted = receiver.here;
  return transfer;
}

const Transfer* Messages::next_for(std::uint32_t receiver, const Event& event) {
  const Channel* channel = channels_.find(channel_key(event.peer, receiver, event));
  if (channel == nullptr || channel->first == channel->open.size()) return nullptr;
  const Transfer* first = channel->open[channel->first].get();
  return first->send.posted && first->number == channel->posts + event.count + 1 ? first : nullptr;
}

void Messages::cancel_send(const Transfer& transfer) {
  Channel* channel = channels_.find(transfer.channel);
  if (channel == nullptr) return;
  auto found = std::ranges::find(channel->open, &transfer, &TransferPointer::get);
  if (found == channel->open.end()) return;
  for (found = channel->open.erase(found); found != channel->open.end(); ++found)
    --(*found)->number;
  if (--channel->sends == channel->posts) channels_.erase(transfer.channel);
}

}  // namespace waitscope::trace
