#pragma once

#include "aggregator/profile/row.h"

// A rank's own tables of the memory that it got from malloc and its kin. Large blocks are exact;
// small ones are sampled.
namespace waitscope::profile {

struct HeapRow {
  std::uint64_t peak_bytes;  // The sum of the paths' peak_bytes.
  std::uint64_t peak_ns;     // When it was reached, since the tool's start.
  std::uint64_t live_bytes;  // At the end.
  WAITSCOPE_TABLE(HeapRow, "heap", MOST(peak_bytes), FOLLOW(peak_ns), FOLLOW(live_bytes));
};

struct HeapPathRow {
  Id node;                   // The region in which it allocated.
  Id frame;                  // The stack, which relates to `node` as a child node's would; or 0.
  std::uint64_t peak_bytes;  // Held at the instant of the rank's peak.
  std::uint64_t live_bytes;
  std::uint64_t allocated_bytes;  // Over the whole run.
  bool is_estimated;              // It has small blocks.
  WAITSCOPE_TABLE(HeapPathRow, "heap_paths", KEY(node), KEY(frame), SUM(peak_bytes),
                  SUM(live_bytes), SUM(allocated_bytes), MOST(is_estimated));
};

}  // namespace waitscope::profile
