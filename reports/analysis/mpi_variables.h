#pragma once

#include <string>
#include <vector>

#include "aggregator/profile/tables.h"
#include "reports/analysis/figure.h"

namespace waitscope::analysis {

class Catalog;

struct MpiControl {
  std::string name;
  std::string value;
  std::string description;
  bool is_set_by_user = false;
  std::uint64_t ranks = 0;
};

struct MpiValueSite {
  Index region = kNone;
  double value = 0;  // A level's peak, or else the sum.
};

// A performance variable or an event. Timers are in seconds.
struct MpiValue {
  std::string name;
  std::string kind;     // "level", "count", "timer" or "event".
  std::string meaning;  // "unexpected_queue", "posted_queue" or empty.
  std::string description;
  Figure total;  // Over the ranks; a level has none.
  double mean = 0;
  double most = 0;
  std::uint32_t most_rank = 0;
  std::vector<MpiValueSite> sites;  // Largest first.
};

// What the MPI library told through MPI_T.
struct MpiVariables {
  std::vector<MpiControl> controls;  // Those that the user set come first.
  std::vector<MpiValue> values;      // Those that stayed 0 come last.
};

MpiVariables read_mpi_variables(const profile::Tables& shared, const Catalog& catalog);

}  // namespace waitscope::analysis
