#pragma once

#include <vector>

#include "reports/analysis/analysis.h"

namespace waitscope::html {

// The call tree as the page has it. Where the whole tree would make the page large or slow, the
// smallest subtrees are pooled, by their parent and class of time, so that all sums stay true.
struct ShownPaths {
  struct Path {
    analysis::Index parent;    // In `paths`.
    analysis::Index original;  // Of a pool: the first path that went into it.
    bool is_pool;
  };

  std::vector<Path> paths;
  std::vector<analysis::Index> position;  // In `paths`, for each path of the analysis.
  double pooled_up_to_s = 0;              // The largest subtree that was pooled.
};

struct PathBudget {
  std::size_t paths = 20'000;
  std::size_t cells = 150'000;  // A path's or a line's figures in one lane.
};

ShownPaths choose_paths(const analysis::Analysis& analysis, const PathBudget& budget = {});

}  // namespace waitscope::html
