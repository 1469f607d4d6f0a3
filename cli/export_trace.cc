#include "cli/export_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "aggregator/merge/load_run.h"
#include "cli/output.h"
#include "reports/analysis/quantities.h"
#include "reports/export/perfetto_trace.h"
#include "reports/trace/import/import.h"
#include "reports/trace/replay/replay.h"
#include "support/log.h"
#include "support/option_values.h"
#include "support/words.h"

namespace waitscope::cli {
namespace {

// Perfetto needs a few times the file's size in memory, and a browser gives it about 2 GB.
constexpr std::uint64_t kMostBytesForBrowser = 500'000'000;

// Takes a number off the front of the text.
bool take_number(std::string_view& text, std::uint32_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text = trimmed({end, text.end()});
  return error == std::errc();
}

double parse_time(const char* flag, const std::string& text) try {
  return parse_seconds(text);
} catch (const std::invalid_argument& error) {
  throw std::runtime_error(fmt::format("{} {}: {}", flag, text, error.what()));
}

std::vector<bool> parse_ranks(const std::string& text, std::size_t count) {
  const std::vector<std::string> ranges = split(text, ", ");
  std::vector<bool> wanted(count, ranges.empty());
  for (std::string_view range : ranges) {
    std::uint32_t first = 0;
    bool is_valid = take_number(range, first);
    std::uint32_t last = first;
    if (range.starts_with('-')) is_valid &= take_number(range = range.substr(1), last);
    if (!is_valid || !range.empty() || first > last)
      throw std::runtime_error(fmt::format("--ranks takes a list such as 0-3,8, not \"{}\"", text));
    if (last >= count) {
      throw std::runtime_error(
          fmt::format("--ranks names rank {}, but the trace's last is {}", last, count - 1));
    }
    std::fill(wanted.begin() + first, wanted.begin() + last + 1, true);
  }
  return wanted;
}

double length_s(const trace::Definitions& definitions) {
  return analysis::seconds(definitions.end_ns - definitions.begin_ns);
}

exports::TracePart parse_part(const PartRequest& request, const trace::Definitions& definitions) {
  exports::TracePart part{.ranks = parse_ranks(request.ranks, definitions.ranks.size())};
  if (!request.from.empty()) part.from_s = parse_time("--from", request.from);
  if (!request.to.empty()) part.to_s = parse_time("--to", request.to);
  if (part.from_s >= part.to_s) throw std::runtime_error("--to must be later than --from");
  if (part.from_s > length_s(definitions)) {
    throw std::runtime_error(fmt::format("--from is past the end of the trace, which lasts {}",
                                         analysis::duration_text(length_s(definitions))));
  }
  return part;
}

// Only the profile knows where Waitscope's own set-up ended, and so where the critical path begins.
std::uint64_t account_ns(const trace::RunFiles& files) {
  if (files.profile.empty()) return 0;
  const profile::Profile profile = merge::load_run(files.profile);
  return profile.ranks.empty() ? 0 : trace::account_ns(profile);
}

void warn_of_size(const trace::Definitions& definitions) {
  log::warn(
      "The export has passed {}, which may be more than ui.perfetto.dev can open. The trace has {} "
      "and lasts {}: choose a part with --from, --to or --ranks, or an overview with --binned.",
      analysis::bytes_text(kMostBytesForBrowser),
      analysis::counted(definitions.ranks.size(), "rank"),
      analysis::duration_text(length_s(definitions)));
}

}  // namespace

void export_trace(const trace::RunFiles& files, const PartRequest& request,
                  const std::string& output) try {
  const trace::Archive archive(files.anchor);
  const exports::TracePart part = parse_part(request, archive.definitions());
  std::string problem;
  std::uint64_t written = 0;
  stream_output(output, [&](const exports::Sink& write) {
    problem =
        exports::perfetto_trace(archive, part, account_ns(files), [&](std::string_view bytes) {
          write(bytes);
          if (written <= kMostBytesForBrowser && (written += bytes.size()) > kMostBytesForBrowser)
            warn_of_size(archive.definitions());
        });
  });
  if (!problem.empty())
    log::warn("The export has no critical path, and may lack arrows: {}.", problem);
} catch (const trace::TraceError& error) {
  trace::throw_unusable(files.anchor, error);
}

}  // namespace waitscope::cli
