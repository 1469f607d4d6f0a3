#include "reports/text/top.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/load_analysis.h"
#include "support/clock.h"

namespace waitscope::cli {
namespace {

constexpr unsigned kSecondsBetweenScreens = 2;

struct Request {
  std::string directory;
  bool once = false;
};

int show(const Request& request) {
  const bool redraws = !request.once && isatty(STDOUT_FILENO) != 0;
  for (;; sleep(kSecondsBetweenScreens)) {
    const analysis::Analysis analysis = load_analysis(request.directory);
    fmt::print("{}{}", redraws ? "\x1b[H\x1b[J" : "", text::top_screen(analysis, clock::unix_ns()));
    if (!redraws || analysis.run.complete) return 0;
    std::fflush(stdout);
  }
}

Action declare(Arguments& arguments) {
  static Request request;
  arguments.required("DIR", request.directory, "The run directory of a running or hung job");
  arguments.flag("--once", request.once,
                 "Print one screen and exit, as happens when the output is no terminal");
  return [] { return show(request); };
}

const Command kTop(70, "top", "Watch a running or hung job", declare);

}  // namespace
}  // namespace waitscope::cli
