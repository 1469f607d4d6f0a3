#pragma once

#include <unordered_map>

#include "reports/trace/read/archive.h"

namespace waitscope::trace {

// From OTF2's references, which most tools count from 0, to positions.
class References {
 public:
  void set(std::uint32_t ref, std::uint32_t index) {
    if (ref >= kMostDense) {
      sparse_[ref] = index;
      return;
    }
    if (ref >= dense_.size()) dense_.resize(ref + 1, kNoIndex);
    dense_[ref] = index;
  }

  // kNoIndex for one that is not defined.
  std::uint32_t operator[](std::uint32_t ref) const {
    if (ref < dense_.size()) return dense_[ref];
    const auto found = sparse_.find(ref);
    return found == sparse_.end() ? kNoIndex : found->second;
  }

 private:
  static constexpr std::uint32_t kMostDense = 1 << 22;

  std::vector<std::uint32_t> dense_;
  std::unordered_map<std::uint32_t, std::uint32_t> sparse_;
};

// Where a region's events count. Other tools wrap regions around the program and around bodies.
enum class Shown : std::uint8_t { kAlways, kNever, kOnWorkers, kInTasks };

struct Archive::Parts {
  std::string anchor_path;
  std::string stem;  // Without the ending; also the folder of the locations' files.
  Definitions definitions;
  double ns_per_tick = 1;
  std::uint64_t first_tick = 0;

  References regions, communicators, windows, teams, groups, metric_classes;
  std::vector<Shown> shown;             // By region.
  std::vector<bool> names_world_ranks;  // By communicator: its events need no translation.
  std::vector<std::vector<std::uint32_t>> metrics_of_class;
  std::uint32_t skipped_attribute = kNoIndex;
  std::uint32_t sequence_attribute = kNoIndex;

  std::uint64_t nanoseconds(std::uint64_t ticks) const {
    if (ns_per_tick == 1) return ticks;
    // Counted from the beginning, where a double is still exact.
    const auto since = static_cast<double>(static_cast<std::int64_t>(ticks - first_tick));
    return definitions.begin_ns + static_cast<std::int64_t>(since * ns_per_tick);
  }
};

}  // namespace waitscope::trace
