#include "reports/analysis/counter_totals.h"

#include <algorithm>
#include <map>

#include "aggregator/profile/counter_rows.h"
#include "reports/analysis/names.h"

namespace waitscope::analysis {
namespace {

constexpr std::size_t kMostEvents = 256;

}  // namespace

CounterTotals::CounterTotals(const profile::Tables& shared, const Catalog& catalog,
                             Analysis& analysis)
    : catalog_(catalog), analysis_(analysis), regions_(analysis.regions.size()) {
  auto rows = shared.rows<profile::CounterEventRow>();
  if (rows.size() > kMostEvents) throw profile::FormatError("it has over 256 kinds of counter");
  std::ranges::sort(rows, {}, &profile::CounterEventRow::name);
  for (const profile::CounterEventRow& row : rows) {
    events_.emplace(row.id, analysis.counters.size());
    analysis.counters.push_back({plain_text(row.name)});
    if (row.is_estimated) analysis.estimated_counters.push_back(plain_text(row.name));
  }
  job_.resize(rows.size());
}

void CounterTotals::add(const RankData& rank, std::vector<Lane>& lanes) {
  const auto rows = rank.tables.rows<profile::CounterRow>();
  for (auto row = rows.begin(); row != rows.end();) {
    const std::uint32_t number = row->thread;
    const ThreadData* thread = rank.find_thread(number);
    std::map<Index, std::vector<double>> self_counts;  // By event, as in the thread's measures.
    for (; row != rows.end() && row->thread == number; ++row) {
      const auto event = events_.find(row->event);
      if (thread == nullptr || event == events_.end()) continue;
      std::vector<double>& counts =
          self_counts.try_emplace(event->second, thread->measures.size()).first->second;
      const Measure* measure = thread->find(catalog_.find_node(row->node));
      if (measure != nullptr) counts[measure - thread->measures.data()] += row->self_count;
      Lane& lane = lanes[thread - rank.threads.data()];
      lane.counters.resize(job_.size());
      lane.counters[event->second] += row->self_count;
      job_[event->second].events += row->self_count;
    }
    for (const auto& [event, counts] : self_counts) add_event(*thread, event, counts);
  }
}

void CounterTotals::add_event(const ThreadData& thread, Index event,
                              const std::vector<double>& self_counts) {
  const std::vector<Measure>& measures = thread.measures;
  std::vector<Count> before(measures.size() + 1);
  for (std::size_t i = 0; i < measures.size(); ++i) {
    before[i + 1] = {before[i].events + self_counts[i], before[i].time_s + measures[i].self_s};
  }
  job_[event].time_s += before.back().time_s;
  job_[event].is_counted = true;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const Node& node = catalog_.nodes()[measures[i].node];
    if (node.is_recursive || thread.is_idle_in(measures[i].node)) continue;
    const Count& after = before[thread.end_of_subtree(node)];
    regions_[node.region].resize(job_.size());
    Count& count = regions_[node.region][event];
    count = {count.events + after.events - before[i].events,
             count.time_s + after.time_s - before[i].time_s, true};
    std::vector<double>& by_thread =
        analysis_.regions[node.region].share_of(thread.row.thread).counters;
    by_thread.resize(job_.size());
    by_thread[event] += after.events - before[i].events;
  }
}

void CounterTotals::name(const std::vector<Count>& counts, std::vector<NamedValue>& counters,
                         std::vector<NamedValue>& derived) const {
  std::map<std::string_view, Count> counted;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (!counts[i].is_counted) continue;
    counted[analysis_.counters[i].name] = counts[i];
    counters.push_back({analysis_.counters[i].name, counts[i].events});
  }
  for (const profile::DerivedCounter& formula : profile::kDerivedCounters) {
    const Count above = counted[formula.numerator];
    const double below =
        formula.denominator.empty() ? above.time_s : counted[formula.denominator].events;
    if (!above.is_counted || below <= 0) continue;
    derived.push_back({std::string(formula.key), formula.scale * above.events / below});
  }
}

void CounterTotals::finish() {
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    if (regions_[i].empty()) continue;
    name(regions_[i], analysis_.regions[i].counters, analysis_.regions[i].derived);
  }
  std::vector<NamedValue> counted;
  name(job_, counted, analysis_.derived);
  for (std::size_t i = 0; i < job_.size(); ++i) analysis_.counters[i].value = job_[i].events;
}

}  // namespace waitscope::analysis
