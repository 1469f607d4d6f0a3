#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/analysis/analysis.h"

// The formats of other tools. Each writer gives a whole file.
namespace waitscope::exports {

using Sink = std::function<void(std::string_view bytes)>;

// A row for each region and each sampled function. No cell can be taken for a formula.
std::string csv(const analysis::Analysis& analysis);
// The call tree's self times in microseconds, for flame graphs.
std::string folded(const analysis::Analysis& analysis);
// A gzipped profile.proto.
std::string pprof(const analysis::Analysis& analysis);
// CUBE 4. Throws std::length_error if the tree and the threads together are too many.
std::string cubex(const analysis::Analysis& analysis);
// The binned timeline as Chrome's trace events.
std::string perfetto(const analysis::Analysis& analysis);

// TAU's profiles, one file for each thread.
std::string tau_file_name(std::size_t node, std::size_t thread);
void tau(const analysis::Analysis& analysis,
         const std::function<void(const std::string& name, const std::string& bytes)>& write);

}  // namespace waitscope::exports
