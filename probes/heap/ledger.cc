#include "probes/heap/ledger.h"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "aggregator/profile/heap_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/id_table.h"

namespace waitscope::probes::heap {
namespace {

using record::Need;

constexpr unsigned kBucketBits = 19;

// A new peak touches no path. Each saves what it held then just before it next changes.
struct Path {
  const record::Node* node;
  std::uint64_t live_bytes;
  std::uint64_t allocated_bytes;
  std::uint64_t saved_bytes;
  std::uint64_t saved_for_peak;
  bool is_estimated;

  std::uint64_t bytes_at(std::uint64_t peak) const {
    return saved_for_peak == peak ? saved_bytes : live_bytes;
  }
};

struct Block {
  const void* address;
  Path* path;
  std::uint64_t bytes;
  Relaxed<Block*> next;
};

struct Ledger {
  Relaxed<Block*>* buckets;
  pid_t process;
  std::atomic_flag is_locked{};
  record::Arena arena{};
  record::IdTable<Path> paths{};
  Block* spare_blocks = nullptr;
  std::uint64_t live_bytes = 0;
  std::uint64_t peak_bytes = 0;
  Ticks peak_instant = 0;

  Relaxed<Block*>& bucket_of(const void* address) const {
    const auto word = reinterpret_cast<std::uintptr_t>(address);
    return buckets[(word * 0x9e3779b97f4a7c15) >> (64 - kBucketBits)];
  }

  void change(Path& path, std::int64_t bytes) {
    path.saved_bytes = path.bytes_at(peak_bytes);
    path.saved_for_peak = peak_bytes;
    path.live_bytes += bytes;
    live_bytes += bytes;
    if (live_bytes <= peak_bytes) return;
    peak_bytes = live_bytes;
    peak_instant = clock::now();
  }

  Block* new_block() {
    if (spare_blocks == nullptr) return arena.make<Block>(Need::kSite);
    return std::exchange(spare_blocks, spare_blocks->next.get());
  }
};

constinit Ledger* ledger = nullptr;

// Nothing may allocate or free while it is held.
class Lock {
 public:
  Lock() {
    for (unsigned tries = 1; ledger->is_locked.test_and_set(std::memory_order_acquire); ++tries) {
      if (tries % 64 != 0) continue;
      // In a forked child the holder may be no more.
      if (getpid() != ledger->process) return;
      sched_yield();
    }
    is_held = true;
  }
  Lock(const Lock&) = delete;
  ~Lock() {
    if (is_held) ledger->is_locked.clear(std::memory_order_release);
  }

  bool is_held = false;
};

}  // namespace

bool open_ledger() {
  void* buckets = record::map_pages(sizeof(Block*) << kBucketBits);
  if (buckets != nullptr) ledger = new Ledger{static_cast<Relaxed<Block*>*>(buckets), getpid()};
  return ledger != nullptr;
}

void add_block(const void* address, const Charge& charge) {
  const Lock lock;
  if (!lock.is_held) return;
  Path* path = ledger->paths.find_or_add(ledger->arena, Need::kEssential, charge.path->id);
  Block* block = path == nullptr ? nullptr : ledger->new_block();
  if (path != nullptr) path->node = charge.path;
  if (block == nullptr) return;
  Relaxed<Block*>& bucket = ledger->bucket_of(address);
  bucket.set(new (block) Block{address, path, charge.bytes, bucket.get()});
  path->allocated_bytes += charge.bytes;
  path->is_estimated |= charge.is_estimated;
  ledger->change(*path, static_cast<std::int64_t>(charge.bytes));
}

Charge remove_block(const void* address) {
  Relaxed<Block*>* link = &ledger->bucket_of(address);
  if (link->get() == nullptr) return {};
  const Lock lock;
  if (!lock.is_held) return {};
  while (link->get() != nullptr && link->get()->address != address) link = &link->get()->next;
  Block* block = link->get();
  if (block == nullptr) return {};
  link->set(block->next.get());
  block->next.set(std::exchange(ledger->spare_blocks, block));
  ledger->change(*block->path, -static_cast<std::int64_t>(block->bytes));
  return {block->path->node, block->bytes};
}

void add_heap_rows(record::Capture& capture) {
  if (ledger == nullptr) return;
  std::vector<Path> paths;
  profile::HeapRow totals{};
  for (std::size_t count = 0;; paths.reserve(2 * count)) {
    const Lock lock;
    count = ledger->paths.size();
    if (count > paths.capacity()) continue;
    ledger->paths.for_each([&](Id, const Path& path) { paths.push_back(path); });
    totals = {ledger->peak_bytes, capture.nanoseconds_since_start(ledger->peak_instant),
              ledger->live_bytes};
    break;
  }
  std::vector<profile::HeapPathRow> rows;
  rows.reserve(paths.size());
  for (const Path& path : paths) {
    rows.push_back({capture.define(*path.node->parent), capture.define(path.node->frame),
                    path.bytes_at(totals.peak_bytes), path.live_bytes, path.allocated_bytes,
                    path.is_estimated});
  }
  capture.own.add(rows);
  capture.own.add(std::vector{totals});
}

}  // namespace waitscope::probes::heap
