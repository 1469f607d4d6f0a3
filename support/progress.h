#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace waitscope {

// A step of a command. While it lives, and once the command has taken a second, a line on standard
// error says what is being done and how far it is; the line is erased when the step ends. Nothing
// is written unless standard error is a terminal. Of steps that nest, the innermost is shown.
class Progress {
 public:
  // `activity` reads like "Reading the trace". With no `total`, only the seconds are shown.
  explicit Progress(std::string activity, std::uint64_t total = 0);
  Progress(const Progress&) = delete;
  ~Progress();

  // As cheap as an addition. For one thread at a time.
  void reach(std::uint64_t done) { done_.store(done, std::memory_order_relaxed); }
  void advance(std::uint64_t more = 1) { reach(done_.load(std::memory_order_relaxed) + more); }

  // Such as "Reading the trace: 42%".
  std::string description() const;

 private:
  std::string activity_;
  std::uint64_t total_;
  std::atomic<std::uint64_t> done_ = 0;
};

}  // namespace waitscope
