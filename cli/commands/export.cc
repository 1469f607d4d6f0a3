#include <fmt/core.h>

#include "cli/command.h"
#include "cli/load_analysis.h"
#include "reports/export/json.h"

namespace waitscope::cli {
namespace {

struct Request {
  std::string directory;
  std::string format;
  std::string output = "-";
};

int export_run(const Request& request) {
  write_output(request.output,
               exports::json_text(load_analysis(request.directory), exports::JsonDetail::kWhole));
  return 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  arguments.required("DIR", request.directory, "A run directory or a profile");
  arguments.required("-f,--format", request.format, "The format", {"json"});
  arguments.optional("-o,--output", "PATH", request.output,
                     "Where to write; standard output by default");
  return [] { return export_run(request); };
}

const Command kExport(60, "export", "Write a run in a format that other tools read", declare);

}  // namespace
}  // namespace waitscope::cli
