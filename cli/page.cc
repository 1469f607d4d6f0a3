#include "cli/page.h"

#include <unistd.h>

#include "reports/html/report_page.h"
#include "support/options.h"
#include "support/progress.h"

namespace waitscope::cli {

std::string page_of(const analysis::Analysis& analysis) {
  const Progress progress("Writing the page");
  const Options options = parse_options(environ).options;
  return html::report_page(analysis, {options.embed_source, options.search_path});
}

}  // namespace waitscope::cli
