#include "reports/analysis/resource_totals.h"

#include <fmt/core.h>

#include "aggregator/profile/heap_rows.h"
#include "aggregator/profile/io_rows.h"
#include "aggregator/profile/lock_rows.h"
#include "reports/analysis/names.h"
#include "reports/analysis/ordering.h"

namespace waitscope::analysis {
namespace {

// A job whose ranks each have files of their own must not grow the analysis without end.
constexpr std::size_t kMostFiles = 100'000;

template <typename Item>
Item& find_or_add(std::vector<Item>& items, std::unordered_map<Id, Index>& positions, Id key,
                  auto make) {
  const auto [position, is_new] = positions.try_emplace(key, items.size());
  if (is_new) items.push_back(make());
  return items[position->second];
}

void add_to(IoUse& use, const profile::IoRow& row) {
  use.calls += row.calls;
  use.buffered_calls += row.buffered_calls;
  use.time_s += seconds(row.ns);
  use.bytes_read += row.bytes_read;
  use.bytes_written += row.bytes_written;
}

Id key_of(const Place& place) { return combine(combine(place.function, place.file), place.line); }

}  // namespace

void ResourceTotals::add(const RankData& rank) {
  add_io(rank);
  add_locks(rank);
  add_heap(rank);
}

void ResourceTotals::add_io(const RankData& rank) {
  std::unordered_map<Id, std::string> paths;
  for (const profile::IoFileRow& row : rank.tables.rows<profile::IoFileRow>()) {
    if (files_.size() < kMostFiles || files_.contains(row.id)) paths[row.id] = plain_text(row.path);
  }
  for (const profile::IoRow& row : rank.tables.rows<profile::IoRow>()) {
    const Id file = paths.contains(row.file) ? row.file : 0;
    const std::string& path = paths.try_emplace(file, "(further files)").first->second;
    const Index region = region_of(row.node);
    add_to(find_or_add(analysis_.io.files, files_, file, [&] { return IoUse{path}; }), row);
    add_to(find_or_add(analysis_.io.sites, io_sites_, combine(file, region),
                       [&] { return IoUse{path, region}; }),
           row);
  }
}

void ResourceTotals::add_locks(const RankData& rank) {
  constexpr std::array kKinds = {"mutex",   "read-write lock", "spin lock", "condition",
                                 "barrier", "semaphore",       "join"};
  for (const profile::LockWaitRow& row : rank.tables.rows<profile::LockWaitRow>()) {
    LockWait wanted{.kind = label_of(row.kind, kKinds),
                    .region = region_of(row.node),
                    .holder = catalog_.user_place(row.holder)};
    if (row.variable != 0) {
      wanted.lock = analysis_.code.function_name(catalog_.user_place(row.variable).function);
    } else if (row.lock != 0 && analysis_.run.ranks == 1) {
      wanted.lock = fmt::format("{:#x}", row.lock);
    }
    const Id key = combine(combine(id_of(wanted.lock), wanted.region), key_of(wanted.holder));
    LockWait& lock = find_or_add(analysis_.locks, locks_, key, [&] { return wanted; });
    lock.waits += row.waits;
    lock.wait_s += seconds(row.wait_ns);
    lock.longest_wait_s = std::max(lock.longest_wait_s, seconds(row.most_ns));
  }
}

void ResourceTotals::add_heap(const RankData& rank) {
  Memory& memory = analysis_.memory;
  memory.peak_resident_bytes = std::max(memory.peak_resident_bytes, rank.row.peak_resident_bytes);
  memory.peak_heap_bytes =
      std::max(memory.peak_heap_bytes, rank.tables.only_row<profile::HeapRow>().peak_bytes);
  for (const profile::HeapPathRow& row : rank.tables.rows<profile::HeapPathRow>()) {
    const Index node = catalog_.find_node(row.node);
    const HeapPath wanted{catalog_.locate(node, row.frame).path,
                          row.frame != 0 ? catalog_.user_place(row.frame)
                                         : analysis_.regions[catalog_.nodes()[node].region].site};
    HeapPath& path =
        find_or_add(memory.heap_paths, heap_paths_, combine(key_of(wanted.place), wanted.path),
                    [&] { return wanted; });
    path.peak_bytes += row.peak_bytes;
    path.live_bytes += row.live_bytes;
    path.allocated_bytes += row.allocated_bytes;
    path.is_estimated |= row.is_estimated;
  }
}

void ResourceTotals::finish() {
  sort_largest_first(analysis_.io.files, &IoUse::time_s);
  sort_largest_first(analysis_.io.sites, &IoUse::time_s);
  sort_largest_first(analysis_.locks, &LockWait::wait_s);
  sort_largest_first(analysis_.memory.heap_paths, &HeapPath::peak_bytes);
}

}  // namespace waitscope::analysis
