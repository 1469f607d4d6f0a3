#pragma once

#include "aggregator/profile/trace_rows.h"
#include "reports/trace/replay/flat_map.h"
#include "reports/trace/replay/path_store.h"
#include "reports/trace/replay/replay.h"

namespace waitscope::trace {

// The nodes of a replay, and its figures for each of them on each location.
class Ledger {
 public:
  // A node on a location.
  struct Cell {
    std::uint32_t location = 0;
    std::uint32_t node = 0;
    std::uint32_t last_stretch = 0;  // The one that ends on leaving.
    std::uint32_t recent_stretch = 0;
    std::uint32_t kinds_of_wait = 0;  // By pattern and late rank.
    std::uint64_t self_ns = 0;
    std::uint64_t unpaired_ns = 0;
  };
  // As in a profile::StretchRow, on one location.
  struct Stretch {
    std::uint32_t cell = 0;
    std::uint32_t next_node = kNoIndex;
    std::uint32_t next_cell = kNoIndex;
    std::uint32_t next_wait = 0;  // A node.
    std::uint32_t successor = 0;  // The cell's stretch that came after this one last time.
    bool awaits_next_wait = false;
    std::uint64_t busy_ns = 0;
  };

  Ledger(const Definitions& definitions, const ReplayOptions& options);

  profile::RegionKind kind_of(std::uint32_t region) const { return kinds_[region]; }
  std::uint32_t node_of(std::uint32_t parent, std::uint32_t region) {
    return has_known_nodes_ ? region + 1 : derive_node(parent, region);
  }
  std::uint32_t cell_of(std::uint32_t location, std::uint32_t node);
  std::uint32_t stretch_towards(std::uint32_t cell, std::uint32_t next_node) {
    std::uint32_t& recent = cells[cell].recent_stretch;
    if (stretches[recent].next_node == next_node) return recent;
    const std::uint32_t guess = stretches[recent].successor;
    const bool is_right = stretches[guess].cell == cell && stretches[guess].next_node == next_node;
    return is_right ? recent = guess : find_stretch(cell, next_node);
  }

  void add_wait(std::uint32_t cell, profile::WaitPattern pattern, std::uint32_t late_rank,
                std::uint64_t wait_ns);
  // What came before the beginning of a rank's account does not count.
  void clear(std::uint32_t location);

  void write(const PathStore::Summary& path, std::uint64_t end_ns, ReplayResult& result) const;

  std::vector<Cell> cells;
  std::vector<Stretch> stretches;

 private:
  struct Wait {
    std::uint32_t cell;
    profile::WaitPattern pattern;
    std::uint32_t late_rank;
    std::uint64_t count = 0;
    std::uint64_t ns = 0;
  };
  struct Caused {
    std::uint32_t node;
    std::uint32_t rank;
    std::uint64_t ns = 0;
  };

  void add_node(const TraceNode& node);
  std::uint32_t derive_node(std::uint32_t parent, std::uint32_t region);
  std::uint32_t find_stretch(std::uint32_t cell, std::uint32_t next_node);
  void write_waits(ReplayResult& result) const;
  void write_stretches(const PathStore::Summary& path, ReplayResult& result) const;

  const Definitions& definitions_;
  Observer* observer_;
  bool has_known_nodes_;
  std::vector<profile::RegionKind> kinds_;  // By region.
  std::vector<TraceNode> nodes_;
  std::vector<Wait> waits_;
  std::vector<Caused> caused_;
  std::vector<std::vector<std::uint32_t>> stretches_of_;  // By location, as is the next.
  std::vector<std::vector<std::uint32_t>> waits_of_;
  FlatMap<std::uint32_t> children_, nodes_by_id_, cell_index_, stretch_index_, wait_index_,
      caused_index_;
};

}  // namespace waitscope::trace
