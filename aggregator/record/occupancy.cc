#include "aggregator/record/occupancy.h"

#include <sched.h>

#include <algorithm>
#include <atomic>

#include "aggregator/profile/placement_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/per_thread.h"
#include "aggregator/record/threads.h"

namespace waitscope::record {
namespace {

constexpr std::size_t kMostBusyThreads = 2048;

struct Occupancy {
  Arena arena;  // The signal handler's.
  IdTable<Cell> ns_by_core;
  std::uint64_t next_slot = 0;
};

// Time is cut into slots of one period. Each word holds the number of a recent slot, and under it
// how many threads computed then.
constexpr unsigned kCountBits = 16;
constinit std::array<std::atomic<std::uint64_t>, 256> recent_slots{};
constinit std::array<std::atomic<std::uint64_t>, kMostBusyThreads + 2> ns_with_at_least{};

void join_slot(std::uint64_t slot, std::uint64_t period_ns) {
  auto& word = recent_slots[slot % recent_slots.size()];
  const std::uint64_t empty = slot << kCountBits;
  std::uint64_t before = word.load();
  std::uint64_t after = 0;
  do {
    after = std::max(before, empty) + 1;
    if (after - empty > kMostBusyThreads) return;
  } while (!word.compare_exchange_weak(before, after));
  ns_with_at_least[after - empty] += period_ns;
}

}  // namespace

void track_occupancy(Thread& thread) { PerThread<Occupancy>::get(thread); }

void note_occupancy(std::uint64_t now_ns, std::uint64_t period_ns, std::uint64_t periods,
                    bool is_computing) {
  Occupancy* own = PerThread<Occupancy>::existing();
  if (own == nullptr) return;
  if (const int core = sched_getcpu(); core >= 0) {
    Cell* ns = own->ns_by_core.find_or_add(own->arena, Need::kEssential, core);
    if (ns != nullptr) ns->add(periods * period_ns);
  }
  if (!is_computing) return;
  // Kernel ticks fall on round instants, so rounding keeps them clear of the slots' edges.
  const std::uint64_t last = (now_ns + period_ns / 2) / period_ns;
  const std::uint64_t first = std::max(own->next_slot, last + 1 - periods);
  own->next_slot = first + periods;
  for (std::uint64_t slot = first; slot < own->next_slot; ++slot) join_slot(slot, period_ns);
}

void restart_concurrency() {
  for (auto& word : recent_slots) word = 0;
  for (std::size_t busy = 1; ns_with_at_least[busy] != 0; ++busy) ns_with_at_least[busy] = 0;
}

void add_occupancy(Capture& capture) {
  std::vector<profile::CoreUseRow> cores;
  for_each_thread([&](const Thread& thread) {
    const Occupancy* occupancy = PerThread<Occupancy>::of(thread);
    if (occupancy == nullptr) return;
    occupancy->ns_by_core.for_each([&](Id core, const Cell& ns) {
      cores.push_back({thread.index, static_cast<std::uint32_t>(core), ns.get()});
    });
  });
  capture.own.add(cores);

  std::vector<profile::ConcurrencyRow> levels;
  for (std::uint32_t busy = 1; ns_with_at_least[busy] != 0; ++busy) {
    const std::uint64_t with_more = ns_with_at_least[busy + 1];
    const std::uint64_t ns = ns_with_at_least[busy];
    levels.push_back({busy, ns - std::min(ns, with_more)});
  }
  capture.own.add(levels);
}

}  // namespace waitscope::record
