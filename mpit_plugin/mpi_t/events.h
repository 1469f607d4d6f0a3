#pragma once

#include <vector>

#include "aggregator/profile/mpi_t_rows.h"
#include "aggregator/record/capture.h"
#include "mpit_plugin/mpi_t/selection.h"

namespace waitscope::mpi_t {

// Counts the selected events, by the call during which each fired. A process has at most one.
class Events {
 public:
  explicit Events(Selection& selection);

  bool empty() const { return events_.empty(); }
  void collect(record::Capture& capture) const;

 private:
  void consider(int index, Selection& selection);

  std::vector<profile::MpiTValueRow> events_;
};

}  // namespace waitscope::mpi_t
