#include "reports/analysis/compare/digest.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "reports/analysis/diagnosis/tally.h"
#include "reports/analysis/names.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

constexpr std::size_t kMostPaths = 5000;

double cost_of(const Region& region, const RunFacts& run) {
  // A rank's other threads are idle while its primary thread is in MPI.
  const bool holds_rank = region.type == RegionType::kMpi && run.uses_openmp;
  return ratio(region.cost_s(), holds_rank ? run.ranks : run.threads);
}

std::set<std::string> own_functions(const Digest& digest) {
  std::set<std::string> names;
  for (const auto& [name, self_s] : digest.functions) {
    if (self_s >= 0.01 * digest.time[TimeClass::kCompute]) names.insert(name);
  }
  for (const auto& [site, lines] : digest.sites) names.insert(site.function);
  names.erase("");
  names.erase("main");
  return names;
}

}  // namespace

Digest::Digest(std::string_view its_label, const Analysis& analysis)
    : label(plain_text(its_label)),
      run(analysis.run),
      time(analysis.time),
      efficiency(analysis.efficiency),
      off_processor_s(analysis.hotspots.off_processor_s) {
  const Code& code = analysis.code;
  for (const Hotspot& hotspot : analysis.hotspots.functions) {
    if (hotspot.self_s > 0) functions[code.function_name(hotspot.function)] += hotspot.self_s;
  }
  for (const Region& region : analysis.regions) {
    if (region.kind == profile::RegionKind::kThread) continue;
    if (!region.was_entered() || region.is_startup()) continue;
    // Whether user code leads to MPI can change with the code.
    const RegionType type = region.type == RegionType::kCom ? RegionType::kUsr : region.type;
    sites[{region.name, type_name(type), code.function_name(region.site.function)}].push_back(
        {code.file_name(region.site.file), region.site.line, region.visits, region.time_s,
         cost_of(region, run)});
  }
  for (auto& [name, lines] : sites) std::ranges::stable_sort(lines, {}, &Site::line);

  Ranking self_times;
  for (Index path = 1; path < analysis.paths.size(); ++path) {
    const Index region = analysis.paths[path].region;
    const bool is_startup =
        region != kNone && analysis.regions[region].kind == profile::RegionKind::kMpiLifecycle;
    if (analysis.paths[path].self_s > 0 && !is_startup)
      self_times.emplace_back(path, analysis.paths[path].self_s);
  }
  for (const auto& [path, self_s] : largest_first(self_times, kMostPaths)) {
    const auto frames = analysis.frames_of(path);
    paths[{frames.begin(), frames.end()}] += self_s;
  }
  for (const Finding& finding : analysis.diagnosis.findings) {
    findings.try_emplace({finding.kind, code.function_name(finding.cause.function)}, finding.title,
                         finding.gain_s);
  }
}

Figure Digest::seconds_in(TimeClass time_class) const {
  return is_known(time_class, time, run.measured) ? Figure(time[time_class]) : std::nullopt;
}

// A rebuilt program may have a new name, but then keeps most of its functions.
void require_same_program(const Digest& one, const Digest& other) {
  if (one.run.program == other.run.program) return;
  const std::set<std::string> ours = own_functions(one);
  const std::set<std::string> theirs = own_functions(other);
  const std::size_t common =
      std::ranges::count_if(ours, [&](const std::string& name) { return theirs.contains(name); });
  if (common > 0 && 2 * common >= std::min(ours.size(), theirs.size())) return;
  throw std::runtime_error(fmt::format(
      "cannot compare {} with {}: they are runs of different programs, {} and {}, which have {} "
      "functions in common",
      one.label, other.label, one.run.program, other.run.program, common == 0 ? "no" : "few"));
}

std::vector<std::string> differences_in_measuring(const Digest& one, const Digest& other) {
  constexpr std::pair<bool Measured::*, const char*> kTopics[] = {
      {&Measured::mpi, "MPI"},
      {&Measured::openmp, "OpenMP"},
      {&Measured::samples, "Time by function"},
      {&Measured::io, "I/O"},
      {&Measured::threads, "Waiting between pthreads"}};
  std::vector<std::string> notices;
  for (const auto& [topic, name] : kTopics) {
    if (one.run.measured.*topic == other.run.measured.*topic) continue;
    notices.push_back(fmt::format("{} was not measured in {}, so it is not compared.", name,
                                  one.run.measured.*topic ? other.label : one.label));
  }
  return notices;
}

}  // namespace waitscope::analysis
