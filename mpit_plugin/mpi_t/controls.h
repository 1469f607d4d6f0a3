#pragma once

#include <vector>

#include "aggregator/profile/mpi_t_rows.h"
#include "mpit_plugin/mpi_t/selection.h"

namespace waitscope::mpi_t {

// The control variables that were asked for, matter for performance, or were set by the user.
std::vector<profile::MpiTControlRow> read_controls(Selection& selection);

}  // namespace waitscope::mpi_t
