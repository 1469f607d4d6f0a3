#include <fmt/core.h>

#include <map>

#include "reports/analysis/quantities.h"
#include "reports/export/formats.h"
#include "reports/export/xml.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

struct Row {
  std::uint64_t calls = 0;
  std::uint64_t child_calls = 0;
  double self_s = 0;
  double time_s = 0;
  const char* group = "";
};

// Readers take a quote for the name's end and an arrow for a step of a call path.
std::string tau_name(const Analysis& analysis, Index path) {
  if (path == 0) return ".TAU application";
  std::string name;
  for (const char letter : analysis.name_of(analysis.paths[path])) {
    if (letter == '>' && name.ends_with('=')) name += ' ';
    name += letter == '"' ? '\'' : letter;
  }
  return name;
}

const char* group_of(const Analysis& analysis, const Path& path) {
  constexpr std::array kByType = {"MPI",         "TAU_OPENMP", "TAU_IO",
                                  "TAU_PTHREAD", "TAU_USER",   "TAU_USER"};
  if (path.parent == kNone) return "TAU_DEFAULT";
  return path.region == kNone
             ? "TAU_SAMPLE"
             : kByType[static_cast<std::size_t>(analysis.regions[path.region].type)];
}

// The lane's paths and their ancestors. A path whose calls were not counted has one, since readers
// divide by them.
std::map<Index, Row> path_rows(const Analysis& analysis, const Lane& lane) {
  std::map<Index, Row> rows = {{0, {}}};
  for (const PathCell& cell : lane.paths)
    rows[cell.path] = {.calls = cell.visits, .self_s = cell.self_s};
  for (auto entry = rows.end(); entry != rows.begin();) {
    auto& [path, row] = *--entry;
    row.calls = std::max<std::uint64_t>(row.calls, 1);
    row.time_s += row.self_s;
    if (path == 0) break;
    Row& parent = rows[analysis.paths[path].parent];
    parent.time_s += row.time_s;
    parent.child_calls += row.calls;
  }
  return rows;
}

void add(Row& sum, const Row& row, bool is_recursive, const char* group) {
  sum = {sum.calls + row.calls, sum.child_calls + row.child_calls, sum.self_s + row.self_s,
         sum.time_s + (is_recursive ? 0 : row.time_s), group};
}

std::string lane_profile(const Analysis& analysis, const RankGroup& group, const Lane& lane) {
  std::map<std::string, Row> flat, call_paths;
  std::map<Index, std::string> chains;
  for (const auto& [index, row] : path_rows(analysis, lane)) {
    const Path& path = analysis.paths[index];
    const std::string name = tau_name(analysis, index);
    const std::string above = index == 0 ? "" : chains[path.parent] + " => ";
    add(flat[name], row, above.find(" => " + name + " => ") != std::string::npos,
        group_of(analysis, path));
    chains[index] = above + name;
    if (index != 0) add(call_paths[above + name], row, false, "TAU_CALLPATH");
  }
  std::string text = fmt::format(
      "{} templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls # <metadata>",
      flat.size() + call_paths.size());
  for (const auto& [name, value] : {std::pair<const char*, std::string>("Metric Name", "TIME"),
                                    {"Executable", analysis.run.program},
                                    {"Ranks", ranges_text(group.ranks)}}) {
    text += fmt::format("<attribute><name>{}</name><value>{}</value></attribute>", name,
                        xml_text(value));
  }
  text += "</metadata>\n";
  const auto write_row = [&](const std::string& name, const Row& row) {
    text += fmt::format("\"{}\" {} {} {:.3f} {:.3f} 0 GROUP=\"{}\"\n", name, row.calls,
                        row.child_calls, 1e6 * row.self_s, 1e6 * row.time_s, row.group);
  };
  const auto root = flat.extract(chains[0]);
  write_row(root.key(), root.mapped());
  for (const auto& [name, row] : flat) write_row(name, row);
  for (const auto& [name, row] : call_paths) write_row(name, row);
  return text + "0 aggregates\n";
}

}  // namespace

std::string tau_file_name(std::size_t node, std::size_t thread) {
  return fmt::format("profile.{}.0.{}", node, thread);
}

// Readers stop at the first number that is missing, so groups and lanes are numbered from 0.
void tau(const Analysis& analysis,
         const std::function<void(const std::string&, const std::string&)>& write) {
  for (std::size_t node = 0; node < analysis.groups.size(); ++node) {
    const RankGroup& group = analysis.groups[node];
    for (std::size_t thread = 0; thread < group.lanes.size(); ++thread) {
      write(tau_file_name(node, thread), lane_profile(analysis, group, group.lanes[thread]));
    }
  }
}

}  // namespace waitscope::exports
