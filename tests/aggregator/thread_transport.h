#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "aggregator/merge/transport.h"

namespace waitscope::test {

// Ranks as threads of one process. As in MPI's synchronous mode, a send waits for its receive.
class ThreadTransport : public merge::Transport {
 public:
  struct Wire {
    std::mutex mutex;
    std::condition_variable changed;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> in_flight;
  };

  ThreadTransport(Wire& wire, std::uint32_t rank, std::uint32_t size)
      : Transport(rank, size), wire_(wire) {}

  void send(std::uint32_t to, std::string_view bytes) noexcept override {
    std::unique_lock lock(wire_.mutex);
    wire_.in_flight[{rank, to}] = loses_messages ? "" : bytes;
    wire_.changed.notify_all();
    wire_.changed.wait(lock, [&] { return !wire_.in_flight.contains({rank, to}); });
  }

  std::string receive(std::uint32_t from) noexcept override {
    std::unique_lock lock(wire_.mutex);
    wire_.changed.wait(lock, [&] { return wire_.in_flight.contains({from, rank}); });
    wire_.changed.notify_all();
    return std::move(wire_.in_flight.extract({from, rank}).mapped());
  }

  bool loses_messages = false;

 private:
  Wire& wire_;
};

}  // namespace waitscope::test
