#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "cli/command.h"
#include "cli/load_analysis.h"
#include "reports/export/formats.h"
#include "reports/export/json.h"
#include "support/file.h"

namespace waitscope::cli {
namespace {

using analysis::Analysis;

struct Format {
  std::string_view name;
  std::string (*write)(const Analysis&);  // Null for TAU's directory.
  const char* file_name;  // Of a format that is no text, when there is nowhere else for it to go.
};

constexpr std::array<Format, 7> kFormats = {{
    {"json",
     [](const Analysis& run) { return exports::json_text(run, exports::JsonDetail::kWhole); }},
    {"csv", exports::csv},
    {"folded", exports::folded},
    {"pprof", exports::pprof, "profile.pb.gz"},
    {"cubex", exports::cubex, "profile.cubex"},
    {"tau", nullptr, "tau"},
    {"perfetto", exports::perfetto},
}};

struct Request {
  std::string directory;
  std::string format;
  std::string output;
};

void write_tau(const std::string& directory, const Analysis& analysis) {
  if (directory == "-") throw std::runtime_error("TAU's format is a directory: name one with -o");
  if (mkdir(directory.c_str(), 0777) != 0 && errno != EEXIST)
    throw_errno("cannot create " + directory);
  exports::tau(analysis, [&](const std::string& name, const std::string& bytes) {
    write_file(directory + "/" + name, bytes);
  });
}

std::string beside_profile(const std::string& run, const char* name) {
  struct stat status{};
  const bool is_directory = stat(run.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
  return (is_directory ? run + (run.ends_with('/') ? "" : "/") : run + ".") + name;
}

int export_run(const Request& request) {
  const Format& format = *std::ranges::find(kFormats, request.format, &Format::name);
  const Analysis analysis = load_analysis(request.directory);
  const bool needs_name = request.output.empty() && format.file_name != nullptr &&
                          (format.write == nullptr || isatty(STDOUT_FILENO) != 0);
  const std::string output = needs_name ? beside_profile(request.directory, format.file_name)
                             : request.output.empty() ? "-"
                                                      : request.output;
  format.write != nullptr ? write_output(output, format.write(analysis))
                          : write_tau(output, analysis);
  if (needs_name) fmt::print("Wrote {}\n", output);
  return 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const Format& format : kFormats) names.emplace_back(format.name);
  arguments.required("DIR", request.directory, "A run directory or a profile");
  arguments.required("-f,--format", request.format, "The format", names);
  arguments.optional("-o,--output", "PATH", request.output,
                     "Where to write. By default standard output, or DIR for what cannot go there");
  return [] { return export_run(request); };
}

const Command kExport(60, "export", "Write a run in a format that other tools read", declare);

}  // namespace
}  // namespace waitscope::cli
