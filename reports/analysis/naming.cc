#include "reports/analysis/naming.h"

namespace waitscope::analysis {

void add_missing_names(profile::Tables&, const std::vector<std::string>&) {}

}  // namespace waitscope::analysis
