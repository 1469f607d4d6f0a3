#include "reports/analysis/trace_totals.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/analysis/ordering.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

using profile::RegionKind;

constexpr double kNoticeableShare = 0.01;

constexpr std::array<PatternTotal, profile::kWaitPatternCount + 1> kPatterns = {{
    {"late_sender", "Late sender"},
    {"late_receiver", "Late receiver"},
    {"all_to_all", "Barrier or all-to-all collective"},
    {"one_to_all", "One-to-all collective"},
    {"all_to_one", "All-to-one collective"},
    {"scan", "Scan"},
    {"one_sided", "One-sided fence or epoch"},
    {"omp_barrier", "OpenMP barrier"},
    {"omp_tasks", "OpenMP taskwait or taskgroup"},
    {"omp_lock", "OpenMP lock or critical section"},
    {"finalize", "Last rank to reach MPI_Finalize"},
}};

bool computes(const Node& node) { return time_class_of(node.kind) == TimeClass::kCompute; }

}  // namespace

TraceTotals::TraceTotals(const profile::Tables& shared, Catalog& catalog, Analysis& analysis)
    : shared_(shared), catalog_(catalog), analysis_(analysis) {
  if (!profile::has_exact_waits(shared)) return;
  const auto row = shared.only_row<profile::ReplayRow>();
  analysis.trace = {.events = row.events,
                    .messages = row.messages,
                    .collectives = row.collectives,
                    .flush_s = seconds(row.flush_ns),
                    .patterns = {kPatterns.begin(), kPatterns.end()}};
  stretches_ = shared.rows<profile::StretchRow>();
  namer_.emplace(shared, stretches_, catalog);
}

void TraceTotals::add(const RankData& rank) {
  if (!analysis_.trace) return;
  for (const auto& row : rank.tables.rows<profile::ExactWaitRow>()) {
    const auto pattern = static_cast<std::size_t>(row.pattern);
    if (pattern >= profile::kWaitPatternCount) continue;
    analysis_.trace->patterns[pattern].waits += row.waits;
    analysis_.trace->patterns[pattern].wait_s += seconds(row.wait_ns);
  }
  analysis_.trace->patterns.back().waits += rank.finalize_wait_s > 0;
  analysis_.trace->patterns.back().wait_s += rank.finalize_wait_s;
  for (const auto& row : rank.tables.rows<profile::TracedCallRow>()) {
    unpaired_[catalog_.nodes()[catalog_.find_node(row.node)].region] += seconds(row.unpaired_ns);
  }
  const auto rows = rank.tables.rows<profile::CriticalRow>();
  if (rows.empty()) return;
  namer_->turn_to(rank);
  const HiddenShares hidden = hidden_shares(rank);
  for (const profile::CriticalRow& row : rows) add_critical_time(rank, row, hidden);
}

// In a trace, starting a team and passing on a lock are part of their constructs. The profile has
// timed them apart.
TraceTotals::HiddenShares TraceTotals::hidden_shares(const RankData& rank) const {
  HiddenShares hidden;
  for (const ThreadData& thread : rank.threads) {
    for (const Measure& measure : thread.measures) {
      const Node& node = catalog_.nodes()[measure.node];
      if (node.kind == RegionKind::kOmpOverhead || node.kind == RegionKind::kOmpLockWait) {
        hidden[{thread.row.thread, node.parent}][time_class_of(node.kind)] += measure.account_s;
      } else if (computes(node) && (profile::is_openmp(node.kind) || measure.runtime_s > 0)) {
        TimeAccount& own = hidden[{thread.row.thread, measure.node}];
        own[TimeClass::kCompute] += measure.account_s - measure.runtime_s;
        own[TimeClass::kOmpOverhead] += measure.runtime_s;
      }
    }
  }
  for (const auto& row : rank.tables.rows<profile::ExactWaitRow>()) {
    if (row.pattern != profile::WaitPattern::kOmpLock) continue;
    double& lock_s = hidden[{row.thread, catalog_.find_node(row.node)}][TimeClass::kLock];
    lock_s = std::max(0.0, lock_s - seconds(row.wait_ns));
  }
  for (auto& [key, time] : hidden) {
    const double total_s = time.total_s();
    for (double& part : time.classes) part = ratio(part, total_s);
  }
  return hidden;
}

void TraceTotals::add_critical_time(const RankData& rank, const profile::CriticalRow& row,
                                    const HiddenShares& hidden) {
  const Index index = catalog_.find_node(row.node);
  const Node& node = catalog_.nodes()[index];
  double time_s = seconds(row.critical_ns);
  ranks_[rank.rank] += time_s;
  TimeAccount& classes = analysis_.trace->critical_path.time;
  // What is left of a barrier after its waiting is the runtime's own work.
  TimeAccount shares;
  if (node.kind == RegionKind::kOmpBarrier) {
    shares[TimeClass::kOmpOverhead] = 1;
  } else if (const auto found = hidden.find({row.thread, index}); found != hidden.end()) {
    shares = found->second;
  }
  const double runtime_s = time_s * shares[TimeClass::kOmpOverhead];
  const double lock_s = time_s * shares[TimeClass::kLock];
  if (runtime_s > 0) parts_[{PartKind::kRuntime, kNone, kNone}][node.path] += runtime_s;
  if (lock_s > 0) parts_[key_of_stretch(row.node, row.next)][node.path] += lock_s;
  time_s -= runtime_s + lock_s;
  classes[TimeClass::kOmpOverhead] += runtime_s;
  classes[TimeClass::kLock] += lock_s;
  if (time_s <= 0) return;

  const ThreadData* thread = rank.find_thread(row.thread);
  const Measure* measure = thread == nullptr ? nullptr : thread->find(index);
  // Empty polls between pieces of work are the only waiting that stays on the path.
  const bool polls = node.kind == RegionKind::kMpiPoll && measure != nullptr;
  const double wait_s = polls ? time_s * ratio(waiting_s(node, *measure), measure->account_s) : 0;
  classes[TimeClass::kMpiWait] += wait_s;
  classes[time_class_of(node.kind)] += time_s - wait_s;
  if (measure != nullptr && measure->off_processor_s > 0) {
    const double off_s = time_s * std::min(1.0, ratio(measure->off_processor_s, measure->self_s));
    const Index path = catalog_.off_processor_path(index);
    parts_[key_of_path(path)][path] += off_s;
    time_s -= off_s;
  }
  const Tally mix = computes(node) ? namer_->mix_of(row) : Tally{};
  const double weight = sum_of(mix);
  if (weight <= 0) parts_[key_of_stretch(row.node, row.next)][node.path] += time_s;
  for (const auto& [path, its_weight] : mix) {
    const bool has_function = analysis_.paths[path].function != kNone;
    parts_[has_function ? key_of_path(path) : key_of_stretch(row.node, row.next)][path] +=
        time_s * ratio(its_weight, weight);
  }
}

// A region names its own time, unless it is the whole program.
TraceTotals::PartKey TraceTotals::key_of_stretch(Id node, Id next) const {
  const Index index = catalog_.find_node(node);
  if (index != 0) return {PartKind::kRegion, catalog_.nodes()[index].region, kNone};
  const Index following = catalog_.find_node(next);
  return {PartKind::kUnnamed, 0, following == 0 ? kNone : catalog_.nodes()[following].region};
}

TraceTotals::PartKey TraceTotals::key_of_path(Index path) const {
  const Path& its = analysis_.paths[path];
  if (its.kind == PathKind::kOffProcessor) return {PartKind::kOffProcessor, kNone, kNone};
  return {PartKind::kFunction, its.function, kNone};
}

std::string TraceTotals::name_of(const PartKey& key) const {
  const auto [kind, index, next] = key;
  if (kind == PartKind::kFunction) return analysis_.code.function_name(index);
  if (kind == PartKind::kRegion) return analysis_.regions[index].name;
  if (kind == PartKind::kOffProcessor) return kOffProcessorName;
  if (kind == PartKind::kRuntime) return "omp runtime";
  return next == kNone ? "compute at the end" : "compute before " + analysis_.regions[next].name;
}

double TraceTotals::above_mean(double critical_s, double busy_s) const {
  return std::max(0.0, critical_s - ratio(busy_s, static_cast<double>(analysis_.run.threads)));
}

void TraceTotals::list_parts(CriticalPath& path) const {
  std::map<PartKey, double> busy_s;
  for (Index i = 0; i < analysis_.paths.size(); ++i) {
    const Path& each = analysis_.paths[i];
    if (each.time_class == TimeClass::kCompute) busy_s[key_of_path(i)] += each.self_s - each.wait_s;
  }
  for (const profile::StretchRow& row : stretches_) {
    busy_s[key_of_stretch(row.node, row.next)] += seconds(row.busy_ns);
  }
  Tally by_path;
  for (const auto& [key, paths] : parts_) {
    const auto [kind, index, next] = key;
    const double time_s = sum_of(paths);
    if (time_s <= 0) continue;
    path.parts.push_back(
        {.name = name_of(key),
         .path = largest_first(paths, 1).front().first,
         .region = kind == PartKind::kRegion ? index : kNone,
         .before = next,
         .is_sampled = kind == PartKind::kFunction || kind == PartKind::kOffProcessor,
         .time_s = time_s,
         .imbalance_s = kind == PartKind::kRuntime ? 0 : above_mean(time_s, busy_s[key])});
    for (const auto& [each, part_s] : paths) by_path[each] += part_s;
  }
  sort_largest_first(path.parts, &CriticalPart::time_s);
  for (const auto& [index, time_s] : largest_first(by_path)) {
    const Path& each = analysis_.paths[index];
    path.paths.push_back({index, time_s, above_mean(time_s, each.self_s - each.wait_s)});
  }
}

void TraceTotals::list_regions(CriticalPath& path) const {
  const std::vector<Node>& nodes = catalog_.nodes();
  std::vector<double> subtree_s(nodes.size());
  Tally self_s, busy_s, nested_s;
  for (const profile::StretchRow& row : stretches_) {
    const Index node = catalog_.find_node(row.node);
    subtree_s[node] += seconds(row.critical_ns);
    self_s[nodes[node].region] += seconds(row.critical_ns);
    busy_s[nodes[node].region] += seconds(row.busy_ns);
  }
  for (Index i = nodes.size(); i-- > 0;) {
    if (i != 0) subtree_s[nodes[i].parent] += subtree_s[i];
    if (!nodes[i].is_recursive && subtree_s[i] > 0) nested_s[nodes[i].region] += subtree_s[i];
  }
  for (const auto& [region, with_nested_s] : nested_s) {
    path.regions.push_back(
        {region, self_s[region], above_mean(self_s[region], busy_s[region]), with_nested_s});
  }
  sort_largest_first(path.regions, &CriticalShare::time_s);
}

// The timeline's clock stands still in a pause.
void TraceTotals::list_segments(CriticalPath& path) const {
  for (const auto& row : shared_.rows<profile::CriticalSegmentRow>()) {
    const double earliest_s = path.segments.empty() ? 0 : path.segments.back().from_s;
    const double from_s = std::min(
        std::max(seconds(row.from_ns) - seconds(row.paused_ns), earliest_s), path.length_s);
    if (!path.segments.empty()) path.segments.back().to_s = from_s;
    path.segments.push_back({row.rank, row.thread, from_s, path.length_s});
  }
}

void TraceTotals::add_notices() const {
  const TraceFigures& trace = *analysis_.trace;
  const double noticeable_s = kNoticeableShare * analysis_.time.total_s();
  if (trace.unpaired_s > noticeable_s) {
    analysis_.run.notices.push_back(
        {"trace-unpaired",
         fmt::format("The trace does not show the other side of {} of MPI calls, most of all {}. "
                     "Their waiting is not exact, and the critical path does not follow it.",
                     duration_text(trace.unpaired_s),
                     analysis_.regions[largest_first(unpaired_, 1).front().first].name)});
  }
  const std::vector<Notice>& notices = analysis_.run.notices;
  const bool run_said_so =
      std::ranges::find(notices, "trace-flushes", &Notice::code) != notices.end();
  if (trace.flush_s > noticeable_s && !run_said_so) {
    analysis_.run.notices.push_back(
        {"trace-flushes",
         fmt::format("Threads spent {} writing the trace, which is in their times and made others "
                     "wait. A filter makes the trace smaller.",
                     duration_text(trace.flush_s))});
  }
}

void TraceTotals::finish() {
  if (!analysis_.trace) return;
  analysis_.trace->unpaired_s = sum_of(unpaired_);
  CriticalPath& path = analysis_.trace->critical_path;
  path.length_s = sum_of(ranks_);
  const double even_s = ratio(path.length_s, analysis_.run.ranks);
  for (const auto& [rank, time_s] : largest_first(ranks_)) {
    path.ranks.push_back({rank, time_s, std::max(0.0, time_s - even_s)});
  }
  list_parts(path);
  list_regions(path);
  list_segments(path);
  add_notices();
}

}  // namespace waitscope::analysis
