#include <stdexcept>

#include "cli/command.h"
#include "cli/load_analysis.h"
#include "cli/output.h"
#include "reports/export/comparison.h"
#include "reports/html/compare_pages.h"
#include "reports/text/comparison.h"

namespace waitscope::cli {
namespace {

using analysis::ScalingMode;

struct Request {
  std::vector<std::string> directories;
  std::string html;
  bool strong = false;
  bool weak = false;
  bool json = false;
};

int scaling(const Request& request) {
  if (request.strong && request.weak)
    throw std::runtime_error("--strong and --weak exclude each other");
  std::optional<ScalingMode> mode;
  if (request.strong || request.weak)
    mode = request.weak ? ScalingMode::kWeak : ScalingMode::kStrong;
  std::vector<analysis::Digest> runs;
  runs.reserve(request.directories.size());
  for (const std::string& directory : request.directories)
    runs.emplace_back(directory, load_analysis(directory));
  const analysis::Scaling result = analysis::scale(std::move(runs), mode);
  if (!request.html.empty())
    write_output(request.html, html::scaling_page(exports::scaling_json(result)));
  write_output("-", request.json ? exports::scaling_json(result) : text::scaling_text(result));
  return 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  arguments.required("DIR", request.directories,
                     "Runs of one program on different numbers of threads");
  arguments.flag("--strong", request.strong, "Every run solved the same problem");
  arguments.flag("--weak", request.weak, "The problem grew with the threads");
  arguments.optional("--html", "FILE", request.html, "Also write a page to this file");
  arguments.flag("--json", request.json, "Print JSON in place of text");
  return [] { return scaling(request); };
}

const Command kScaling(45, "scaling", "Show strong or weak scaling, and what limits it", declare);

}  // namespace
}  // namespace waitscope::cli
