#include <unistd.h>

#include "aggregator/trace/otf2/rank_events.h"
#include "cli/command.h"
#include "support/contain.h"
#include "support/log.h"
#include "support/options.h"

namespace waitscope::cli {
namespace {

Action declare(Arguments& arguments) {
  static std::string handover;
  arguments.required("TABLES", handover, "What the rank has recorded");
  return [] {
    log::start(parse_options(environ).options.log);
    // Rank 0 tells of a failure, once for the job.
    return contain("writing the trace", [] { trace::otf2::write_rank_events(handover); }) ? 0 : 1;
  };
}

// The library runs this on every rank of a traced run.
const Command kWriteTrace(101, "write-trace", "", declare);

}  // namespace
}  // namespace waitscope::cli
