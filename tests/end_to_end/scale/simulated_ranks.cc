#include "tests/end_to_end/scale/simulated_ranks.h"

#include <malloc.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <optional>
#include <utility>

namespace waitscope::test {
namespace {

struct Meters {
  double now_s = 0;  // The rank's own processor time, and its waits for messages.
  std::int64_t bytes = 0;
  std::int64_t most_bytes = 0;
};

Meters* running = nullptr;  // Null for the simulation's own work.

void charge_to(Meters* next) {
  static double since_s = 0;
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  const double now_s = static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  if (running != nullptr) running->now_s += now_s - since_s;
  since_s = now_s;
  running = next;
}

void charge_bytes(void* block, int sign) {
  if (running == nullptr) return;
  running->bytes += sign * static_cast<std::int64_t>(malloc_usable_size(block));
  running->most_bytes = std::max(running->most_bytes, running->bytes);
}

struct Job {
  std::uint32_t size;
  const std::function<void(SimulatedRank&)>& step;
  StepCost cost;
};

class Coroutine final : public SimulatedRank {
 public:
  Coroutine(Job& job, std::uint32_t rank) : SimulatedRank(rank, job.size), job_(job) {
    getcontext(&own_);
    own_.uc_stack = {.ss_sp = stack_.data(), .ss_size = stack_.size()};
    own_.uc_link = &receiver_;
    makecontext(&own_, [] { resumed->run(); }, 0);
  }

  ~Coroutine() override {
    resume();
    // It has sent more than was received.
    if (!is_done_) std::abort();
  }

  void begin_measuring() override {
    charge_to(&meters_);
    meters_ = {0, meters_.bytes, meters_.bytes};
  }

  void send(std::uint32_t, std::string_view bytes) noexcept override {
    charge_to(nullptr);
    offer_ = bytes;
    swapcontext(&own_, &receiver_);
    charge_to(&meters_);
  }

  std::string receive(std::uint32_t from) noexcept override {
    charge_to(nullptr);
    if (!sender_ || sender_->rank != from) sender_ = std::make_unique<Coroutine>(job_, from);
    sender_->resume();
    const std::string_view bytes = std::exchange(sender_->offer_, std::nullopt).value();
    meters_.now_s = sender_->meters_.now_s = std::max(meters_.now_s, sender_->meters_.now_s) +
                                             kMessageLatencyS +
                                             static_cast<double>(bytes.size()) / kMessageBytesPerS;
    charge_to(&meters_);
    return std::string(bytes);
  }

 private:
  void resume() {
    resumed = this;
    if (!is_done_) swapcontext(&receiver_, &own_);
  }

  void run() {
    charge_to(&meters_);
    job_.step(*this);
    charge_to(nullptr);
    sender_.reset();
    job_.cost = {std::max(job_.cost.projected_s, meters_.now_s),
                 std::max(job_.cost.most_bytes, meters_.most_bytes)};
    is_done_ = true;
  }

  static inline Coroutine* resumed = nullptr;

  Job& job_;
  Meters meters_;
  std::unique_ptr<Coroutine> sender_;
  std::optional<std::string_view> offer_;
  bool is_done_ = false;
  ucontext_t own_, receiver_;
  std::array<std::byte, 128 << 10> stack_;
};

}  // namespace

StepCost simulate_ranks(std::uint32_t size, const std::function<void(SimulatedRank&)>& step) {
  Job job{size, step};
  std::make_unique<Coroutine>(job, 0).reset();
  return job.cost;
}

}  // namespace waitscope::test

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  waitscope::test::charge_bytes(block, 1);
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  waitscope::test::charge_bytes(block, -1);
  std::free(block);
}

void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
