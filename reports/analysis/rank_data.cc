#include "reports/analysis/rank_data.h"

#include <algorithm>

namespace waitscope::analysis {
namespace {

using profile::ThreadRole;

std::uint64_t less(std::uint64_t whole, std::uint64_t part) {
  return whole - std::min(whole, part);
}

Measure resolve(const profile::MeasureRow& row, const Catalog& catalog) {
  const Index node = catalog.find_node(row.node);
  const bool is_counted = catalog.nodes()[node].kind != profile::RegionKind::kMpiLifecycle;
  return {.node = node,
          .visits = row.visits,
          .self_s = seconds(row.self_ns),
          .account_s = is_counted ? seconds(less(row.self_ns, row.startup_self_ns)) : 0,
          .shortest_s = seconds(row.least_ns),
          .longest_s = seconds(row.most_ns),
          .bytes_sent = row.bytes_sent,
          .bytes_received = row.bytes_received};
}

// Only a damaged profile has two measures of one node.
void sort_measures(std::vector<Measure>& measures) {
  std::vector<std::uint64_t> order(measures.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    order[i] = std::uint64_t{measures[i].node} << 32 | i;
  std::ranges::sort(order);
  std::vector<Measure> sorted;
  sorted.reserve(measures.size() + 1);
  for (const std::uint64_t key : order) {
    const Measure& measure = measures[static_cast<std::uint32_t>(key)];
    if (sorted.empty() || sorted.back().node != measure.node) {
      sorted.push_back(measure);
    } else {
      sorted.back().self_s += measure.self_s;
      sorted.back().account_s += measure.account_s;
    }
  }
  measures = std::move(sorted);
}

std::vector<ThreadData> read_threads(const profile::Tables& tables, const Catalog& catalog) {
  std::vector<ThreadData> threads;
  for (profile::ThreadRow row : tables.rows<profile::ThreadRow>()) {
    if (!threads.empty() && row.thread <= threads.back().row.thread) {
      throw profile::FormatError("a rank's threads are out of order");
    }
    if (row.role != ThreadRole::kOpenMpWorker) {
      row.role = row.thread == 0 ? ThreadRole::kPrimary : ThreadRole::kProgram;
    }
    threads.push_back({row});
  }
  auto thread = threads.begin();
  for (const profile::MeasureRow& row : tables.rows<profile::MeasureRow>()) {
    while (thread != threads.end() && thread->row.thread != row.thread) ++thread;
    if (thread == threads.end()) throw profile::FormatError("a measure belongs to no thread");
    thread->measures.push_back(resolve(row, catalog));
  }
  for (ThreadData& each : threads) sort_measures(each.measures);
  return threads;
}

void add_finalize_wait(ThreadData& primary, const Catalog& catalog, double wait_s) {
  std::vector<Measure>& measures = primary.measures;
  auto measure = std::ranges::find_if(
      measures, [&](const Measure& each) { return catalog.nodes()[each.node].is_finalize; });
  if (measure == measures.end()) {
    const Index node = catalog.finalize_node();
    measure = measures.insert(std::ranges::lower_bound(measures, node, {}, &Measure::node),
                              {.node = node, .visits = 1});
  }
  measure->self_s += wait_s;
  measure->account_s = measure->wait_s = wait_s;
  measure->shortest_s = measure->longest_s = measure->self_s;
}

}  // namespace

const Measure* ThreadData::find(Index node) const {
  const auto found = std::ranges::lower_bound(measures, node, {}, &Measure::node);
  return found != measures.end() && found->node == node ? &*found : nullptr;
}

std::size_t ThreadData::end_of_subtree(const Node& node) const {
  return std::ranges::lower_bound(measures, node.subtree_end, {}, &Measure::node) -
         measures.begin();
}

RankData::RankData(const profile::PackedRank& packed, const Catalog& catalog, double last_arrival_s)
    : rank(packed.rank),
      tables(packed.tables()),
      row(tables.only_row<profile::RankRow>()),
      window_s(seconds(less(row.account_end_ns, row.account_begin_ns))),
      threads(read_threads(tables, catalog)),
      details(tables.rows<profile::DetailRow>()) {
  if (!row.finished || row.ends_paused || catalog.finalize_node() == 0 || threads.empty()) return;
  finalize_wait_s = last_arrival_s - window_s - seconds(row.account_paused_ns);
  if (finalize_wait_s < 1e-9) {
    finalize_wait_s = 0;
  } else {
    add_finalize_wait(threads.front(), catalog, finalize_wait_s);
  }
}

const ThreadData* RankData::find_thread(std::uint32_t number) const {
  const auto found = std::ranges::lower_bound(
      threads, number, {}, [](const ThreadData& each) { return each.row.thread; });
  return found != threads.end() && found->row.thread == number ? &*found : nullptr;
}

double waiting_s(const Node& node, const Measure& measure) {
  const TimeClass time_class = time_class_of(node.kind);
  if (time_class == TimeClass::kOmpImbalance || time_class == TimeClass::kLock)
    return measure.self_s;
  return time_class == TimeClass::kMpiTransfer ? std::clamp(measure.wait_s, 0.0, measure.account_s)
                                               : 0;
}

}  // namespace waitscope::analysis
