#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "cli/command.h"
#include "cli/export_trace.h"
#include "cli/load_analysis.h"
#include "cli/output.h"
#include "reports/export/formats.h"
#include "reports/export/json.h"
#include "reports/trace/import/run_files.h"
#include "support/file.h"
#include "support/progress.h"

namespace waitscope::cli {
namespace {

using analysis::Analysis;

struct Format {
  std::string_view name;
  std::string (*write)(const Analysis&);  // Null for TAU's directory.
  const char*
      file_name;  // Of a format that is not for reading, when there is nowhere else for it to go.
};

constexpr std::array<Format, 7> kFormats = {{
    {"json",
     [](const Analysis& run) { return exports::json_text(run, exports::JsonDetail::kWhole); }},
    {"csv", exports::csv},
    {"folded", exports::folded},
    {"pprof", exports::pprof, "profile.pb.gz"},
    {"cubex", exports::cubex, "profile.cubex"},
    {"tau", nullptr, "tau"},
    {"perfetto", exports::perfetto, "perfetto.json"},
}};

struct Request {
  std::string directory;
  std::string format;
  std::string output;
  PartRequest part;
  bool is_binned = false;
};

// Readers take every profile in the directory for one run's.
void refuse_leftovers(const std::string& directory, const Analysis& analysis) {
  for (std::size_t node = 0; node <= analysis.groups.size(); ++node) {
    const std::size_t threads =
        node < analysis.groups.size() ? analysis.groups[node].lanes.size() : 0;
    const std::string next = directory + "/" + exports::tau_file_name(node, threads);
    if (access(next.c_str(), F_OK) != 0) continue;
    throw std::runtime_error(
        fmt::format("{} is of a larger run, and would be read with this one: remove the old "
                    "profiles, or name another directory with -o",
                    next));
  }
}

void write_tau(const std::string& directory, const Analysis& analysis) {
  if (directory == "-") throw std::runtime_error("TAU's format is a directory: name one with -o");
  if (mkdir(directory.c_str(), 0777) != 0 && errno != EEXIST)
    throw_errno("cannot create " + directory);
  refuse_leftovers(directory, analysis);
  exports::tau(analysis, [&](const std::string& name, const std::string& bytes) {
    write_file(directory + "/" + name, bytes);
  });
}

std::string beside_profile(const std::string& run, const char* name) {
  struct stat status{};
  const bool is_directory = stat(run.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
  return (is_directory ? run + (run.ends_with('/') ? "" : "/") : run + ".") + name;
}

void write_analysis(const Analysis& analysis, const Format& format, const std::string& output) {
  std::string bytes;
  {
    const Progress progress("Exporting");
    if (format.write == nullptr) return write_tau(output, analysis);
    bytes = format.write(analysis);
  }
  write_output(output, bytes);
}

int export_run(const Request& request) {
  const Format& format = *std::ranges::find(kFormats, request.format, &Format::name);
  const bool is_perfetto = format.name == "perfetto";
  if (request.is_binned && !is_perfetto)
    throw std::runtime_error("--binned is only for --format perfetto");
  const trace::RunFiles files = trace::find_run_files(request.directory);
  const bool is_of_trace = is_perfetto && !request.is_binned && !files.anchor.empty();
  if (!is_of_trace && !request.part.is_whole()) {
    throw std::runtime_error(
        "--from, --to and --ranks choose a part of a trace: they need --format perfetto without "
        "--binned, and a run made with WAITSCOPE_TRACE=1");
  }
  const bool needs_name = request.output.empty() && format.file_name != nullptr &&
                          (format.write == nullptr || isatty(STDOUT_FILENO) != 0);
  const std::string output = needs_name ? beside_profile(request.directory, format.file_name)
                             : request.output.empty() ? "-"
                                                      : request.output;
  if (is_of_trace) {
    export_trace(files, request.part, output);
  } else {
    write_analysis(load_analysis(request.directory), format, output);
  }
  if (needs_name) fmt::print("Wrote {}\n", output);
  return 0;
}

Action declare(Arguments& arguments) {
  static Request request;
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const Format& format : kFormats) names.emplace_back(format.name);
  arguments.required("DIR", request.directory, "A run directory, a profile or an OTF2 trace");
  arguments.required("-f,--format", request.format, "The format", names);
  arguments.optional("-o,--output", "PATH", request.output,
                     "Where to write. By default standard output, or DIR for what cannot go there");
  arguments.optional("--from", "TIME", request.part.from,
                     "For perfetto: begin this long after the start of the trace, as in 1.5s");
  arguments.optional("--to", "TIME", request.part.to,
                     "For perfetto: end this long after the start of the trace");
  arguments.optional("--ranks", "LIST", request.part.ranks,
                     "For perfetto: only these ranks of the trace, as in 0-3,8");
  arguments.flag("--binned", request.is_binned,
                 "For perfetto: the binned timeline, even of a run with a trace");
  return [] { return export_run(request); };
}

const Command kExport(60, "export", "Write a run in a format that other tools read", declare);

}  // namespace
}  // namespace waitscope::cli
