#pragma once

#include <array>

#include "aggregator/record/frames.h"
#include "aggregator/record/thread.h"

namespace waitscope::record::waits {

struct HeldSample {
  const Node* node;
  const Frame* frame;
  std::uint64_t weight;
};

// Any number of samples in a fixed room: when it is full, every other one stands for two.
class HeldSamples {
 public:
  void add(const HeldSample& sample);
  void clear();
  std::span<const HeldSample> all() const { return {samples_.data(), size_}; }

 private:
  std::array<HeldSample, 128> samples_;
  std::size_t size_ = 0;
  std::uint64_t stride_ = 1;
  std::uint64_t seen_ = 0;
};

// One thread's samples, each held until the thread has passed its next synchronisation and then
// filed by how long that took. A sample in a parallel region is filed twice: at the barrier, to
// compare threads, and at MPI, to compare ranks.
class LeadUps {
 public:
  struct Filed {
    const Node* first_call;
    const Node* longest_call;
    Ticks duration;  // Of the first burst in its class.
    const Node* node;
    const Frame* frame;
    Cell samples;
    Cell weight;
  };

  // In the thread's signal handler. The rest is called in a ToolScope, which keeps samples out.
  void hold_for_barrier(const HeldSample& sample) { for_barrier_.add(sample); }
  void hold_for_mpi(const HeldSample& sample) { for_mpi_.add(sample); }

  void barrier_ended(Arena& arena, const Visit& visit);
  void mpi_call_ended(Arena& arena, const Visit& visit);
  void end_burst(Arena& arena);
  bool awaits_mpi_call() const { return burst_.calls > 0 || !for_mpi_.all().empty(); }

  const IdTable<Filed>& filed() const { return filed_; }

 private:
  // Calls in quick succession count as one: an exchange begins with sends that never wait.
  struct Burst {
    std::uint32_t calls;
    const Node* first_call;
    Visit longest;
    Ticks duration;
    Ticks end;
  };

  void file(Arena& arena, const HeldSamples& samples, const Burst& burst);

  HeldSamples for_barrier_;
  HeldSamples for_mpi_;
  HeldSamples before_burst_;
  Burst burst_{};
  IdTable<Filed> filed_;
};

}  // namespace waitscope::record::waits
