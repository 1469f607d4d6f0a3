#pragma once

#include <limits>
#include <vector>

#include "reports/export/formats.h"
#include "reports/trace/read/archive.h"

namespace waitscope::exports {

struct TracePart {
  double from_s = 0;  // From the trace's beginning.
  double to_s = std::numeric_limits<double>::infinity();
  std::vector<bool> ranks;  // Whether each of the trace's is wanted.
};

// Every visit, message and counter reading of a part of a trace, and its critical path, as Chrome's
// trace events. Visits are cut at the part's ends. Gives why the critical path is missing, if it
// is. `account_ns` is as in trace::ReplayOptions. Throws trace::TraceError.
std::string perfetto_trace(const trace::Archive& archive, const TracePart& part,
                           std::uint64_t account_ns, const Sink& sink);

}  // namespace waitscope::exports
