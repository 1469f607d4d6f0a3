#include "reports/analysis/diagnosis/evidence.h"

#include <algorithm>
#include <tuple>

#include "aggregator/profile/counter_rows.h"
#include "aggregator/profile/lock_rows.h"
#include "aggregator/profile/placement_rows.h"
#include "aggregator/profile/sample_rows.h"
#include "aggregator/profile/trace_rows.h"
#include "aggregator/profile/wait_rows.h"

namespace waitscope::analysis {
namespace {

using profile::Activity;
using profile::RegionKind;

constexpr std::size_t kEntriesForAllRanks = 1 << 21;
constexpr std::size_t kMostWaits = 1000;
constexpr double kNoticeableShare = 0.002;
constexpr double kClockReadingsPerVisit = 3;
constexpr double kSampleCost = 6e-6;

bool computes(const Node& node) { return profile::activity_of(node.kind) == Activity::kCompute; }

// A Tally of small keys without an allocation for each, as a large job needs one for every rank.
class FlatTally {
 public:
  double& operator[](Index key) {
    if (key >= places_.size()) places_.resize(2 * key + 1, kNone);
    if (places_[key] == kNone) {
      places_[key] = entries_.size();
      entries_.emplace_back(key, 0);
    }
    return entries_[places_[key]].second;
  }

  const Ranking& entries() const { return entries_; }

 private:
  std::vector<Index> places_;
  Ranking entries_;
};

}  // namespace

void RankSet::add(std::uint32_t rank) {
  if (!runs_.empty() && rank <= runs_.back().second + 1) {
    runs_.back().second = rank;
  } else {
    runs_.emplace_back(rank, rank);
  }
}

bool RankSet::contains(std::uint32_t rank) const {
  const auto run = std::ranges::lower_bound(runs_, rank, {}, [](auto one) { return one.second; });
  return run != runs_.end() && run->first <= rank;
}

void RankSet::append_to(std::vector<std::uint32_t>& ranks) const {
  for (const auto& [first, last] : runs_) {
    for (std::uint64_t rank = first; rank <= last; ++rank) ranks.push_back(rank);
  }
}

Evidence::Evidence(const profile::Profile& profile, Catalog& catalog, const Code& code)
    : shared(profile.shared),
      catalog(catalog),
      suspects(shared, catalog, code),
      nodes(catalog.nodes().size()),
      clock_reading_s(1e-12 * shared.only_row<profile::ClockCostRow>().picoseconds),
      most_per_rank_(
          std::clamp<std::size_t>(kEntriesForAllRanks / (profile.ranks.size() + 1), 32, 4096)),
      weights_are_time_(shared.only_row<profile::SamplingRow>().event.empty()),
      waits_are_exact_(profile::has_exact_waits(shared)) {
  join_constructs();
}

void Evidence::join_constructs() {
  std::map<std::tuple<Index, RegionKind, Index>, Index> firsts;
  tree = catalog.nodes();
  tree.front().region = kNone;  // The whole program is no site.
  for (Index index = 0; index < tree.size(); ++index) {
    Node& node = tree[index];
    if (node.parent != kNone) node.parent = counts_as[node.parent];
    const std::tuple key{node.region, node.kind, node.parallel == index ? kNone : node.parent};
    counts_as.push_back(profile::is_openmp(node.kind) ? firsts.try_emplace(key, index).first->second
                                                      : index);
    if (node.parallel != kNone) node.parallel = counts_as[node.parallel];
  }
}

const RankEvidence* Evidence::find_rank(std::uint32_t number) const {
  if (number < ranks.size() && rank_numbers[number] == number) return &ranks[number];
  const auto found = std::ranges::lower_bound(rank_numbers, number);
  const bool is_there = found != rank_numbers.end() && *found == number;
  return is_there ? &ranks[found - rank_numbers.begin()] : nullptr;
}

void Evidence::add(const RankData& data, const Rank& rank) {
  add_measures(data, rank);
  add_work(data, rank);
  add_messages(data);
  if (waits.size() > 8 * kMostWaits) keep_largest(waits);
  add_locks_and_counters(data);
  add_placement(data, rank);
}

void Evidence::add_measures(const RankData& data, const Rank& rank) {
  Ranking waiting;
  for (const ThreadData& thread : data.threads) {
    const std::uint32_t number = thread.row.thread;
    for (const Measure& measure : thread.measures) {
      const Node& node = catalog.nodes()[measure.node];
      const bool holds_team = number == 0 && node.parallel == kNone && profile::is_mpi(node.kind) &&
                              node.kind != RegionKind::kMpiIo;
      const double threads = holds_team ? std::max(data.row.capacity, 1U) : 1;
      NodeEvidence& its = at(measure.node);
      its.visits += measure.visits;
      its.bytes += std::max(measure.bytes_sent, measure.bytes_received);
      its.self_s += measure.account_s;
      its.lost_s += threads * measure.account_s;
      its.wait_s += measure.wait_s;
      its.lost_waiting_s += threads * measure.wait_s;
      its.visitors.add(rank.rank);
      if (measure.account_s > kNoticeableShare * data.window_s) its.heavy_visitors.add(rank.rank);
      if (measure.wait_s > 0) waiting.emplace_back(measure.node, measure.wait_s);
      if (node.kind == RegionKind::kOmpBarrier && number < 4096) {
        if (number >= its.thread_wait_s.size()) its.thread_wait_s.resize(number + 1, -1);
        its.thread_wait_s[number] = std::max(its.thread_wait_s[number], 0.0) + measure.account_s;
      }
    }
  }
  for (const auto& [node, wait_s] : largest_first(waiting, most_per_rank_)) {
    Amounts& by_rank = nodes[node].waiting;
    if (by_rank.empty() || by_rank.back().first != rank.rank) by_rank.emplace_back(rank.rank, 0);
    by_rank.back().second += wait_s;
  }
}

void Evidence::add_work(const RankData& data, const Rank& rank) {
  struct ThreadWork {
    double compute_s = 0;
    double weight = 0;  // Of its samples while computing.
    double samples = 0;
    double delay_s = 0;
  };
  std::map<std::uint32_t, ThreadWork> threads;
  const auto rows = data.tables.rows<profile::SampleRow>();
  for (const auto& row : rows) {
    if (row.is_startup) continue;
    threads[row.thread].samples += row.count;
    if (computes(catalog.nodes()[catalog.find_node(row.node)])) {
      threads[row.thread].weight += seconds(row.weight);
    }
  }
  for (const auto& row : data.tables.rows<profile::PlacementRow>()) {
    threads[row.thread].delay_s = seconds(row.run_delay_ns);
  }

  FlatTally primary;
  std::map<Index, Tally> primary_by_node;
  float stretch = 1;
  for (const ThreadData& thread : data.threads) {
    ThreadWork& work = threads[thread.row.thread];
    const bool is_primary = thread.row.thread == 0;
    double visits = 0;
    for (const Measure& measure : thread.measures) {
      visits += measure.visits;
      if (computes(catalog.nodes()[measure.node])) {
        const bool is_idle =
            measure.node == 0 && thread.row.role == profile::ThreadRole::kOpenMpWorker;
        if (!is_idle) work.compute_s += measure.account_s;
      } else if (is_primary) {
        primary[suspects.of_node(counts_as[measure.node])] += measure.account_s;
      }
    }
    overhead_s = std::max(
        overhead_s, visits * kClockReadingsPerVisit * clock_reading_s + work.samples * kSampleCost);
    const double off_s = weights_are_time_ ? std::max(0.0, work.compute_s - work.weight) : 0;
    pushed_aside_s += std::min(off_s, work.delay_s);
    if (!is_primary) continue;
    const double cpu_s = seconds(thread.row.cpu_ns) - seconds(thread.row.startup_cpu_ns);
    const double asleep_s = work.weight == 0
                                ? work.compute_s
                                : std::clamp(data.window_s - cpu_s - work.delay_s, 0.0, off_s);
    primary[Suspects::kUnseen] = asleep_s;
    if (weights_are_time_ && work.weight > 0) stretch = (work.compute_s - asleep_s) / work.weight;
    if (work.samples > 0) sample_period_s = std::max(sample_period_s, cpu_s / work.samples);
  }

  for (const auto& row : rows) {
    const Index node = catalog.find_node(row.node);
    if (row.is_startup || !computes(catalog.nodes()[node])) continue;
    const ThreadWork& work = threads[row.thread];
    const double cpu_s =
        seconds(row.weight) * (weights_are_time_ ? 1 : ratio(work.compute_s, work.weight));
    if (row.place == profile::SamplePlace::kOpenMp) at(node).runtime_s += cpu_s;
    if (row.place != profile::SamplePlace::kProgram) continue;
    const Index suspect = suspects.of_sample(node, row.frame, cpu_s);
    at(node).work[suspect] += cpu_s;
    if (row.thread != 0) continue;
    primary[suspect] += cpu_s;
    if (rank.time[TimeClass::kOmpSerial] > 0) primary_by_node[node][suspect] += cpu_s;
  }
  const Ranking largest = largest_first(primary.entries(), most_per_rank_);
  ranks.push_back({{largest.begin(), largest.end()}, stretch, static_cast<float>(data.window_s)});
  rank_numbers.push_back(rank.rank);
  add_idle_threads(data, rank, primary_by_node);
}

// Charges the threads that no team used to what the primary thread did meanwhile.
void Evidence::add_idle_threads(const RankData& data, const Rank& rank,
                                const std::map<Index, Tally>& work) {
  const ThreadData* primary = data.find_thread(0);
  if (primary == nullptr || rank.time[TimeClass::kOmpSerial] <= 0) return;
  Tally team_visits;
  for (const ThreadData& thread : data.threads) {
    for (const Measure& measure : thread.measures) {
      if (catalog.nodes()[measure.node].parallel == measure.node)
        team_visits[measure.node] += measure.visits;
    }
  }
  Tally idle;
  for (const Measure& measure : primary->measures) {
    const Node& node = catalog.nodes()[measure.node];
    if (profile::activity_of(node.kind) == Activity::kMpi) continue;
    const Measure* region = node.parallel == kNone ? nullptr : primary->find(node.parallel);
    const double team = region == nullptr ? 1 : ratio(team_visits[node.parallel], region->visits);
    const double idle_s = measure.account_s * (data.row.capacity - std::max(team, 1.0));
    if (idle_s <= 0) continue;
    const auto sampled = work.find(measure.node);
    if (sampled == work.end()) {
      idle[computes(node) ? Suspects::kUnseen : suspects.of_node(counts_as[measure.node])] +=
          idle_s;
      continue;
    }
    const double sampled_s = sum_of(sampled->second);
    const double seen =
        std::min(1.0, ratio(sampled_s * ranks.back().stretch * 1.25, measure.account_s));
    idle[Suspects::kUnseen] += idle_s * (1 - seen);
    for (const auto& [suspect, cpu_s] : sampled->second) {
      idle[suspect] += idle_s * seen * ratio(cpu_s, sampled_s);
      if (region != nullptr) serial_node[suspects[suspect].whole] = counts_as[node.parallel];
    }
  }
  const double scale = std::min(1.0, ratio(rank.time[TimeClass::kOmpSerial], sum_of(idle)));
  for (const auto& [suspect, idle_s] : idle) {
    idle_during[suspects[suspect].whole] += scale * idle_s;
    if (idle_s > kNoticeableShare * data.window_s)
      idle_ranks[suspects[suspect].whole].add(rank.rank);
  }
}

void Evidence::add_messages(const RankData& data) {
  for (const auto& row : data.tables.rows<profile::SlowCallRow>()) {
    const Index node = catalog.find_node(row.node);
    if (catalog.nodes()[node].kind == RegionKind::kMpiWait) nodes[node].bytes += row.bytes;
  }
  if (waits_are_exact_) return add_exact_waits(data);
  // A rank's waiting at a node is shared out as the time of its long calls there was.
  const auto rows = data.tables.rows<profile::PeerWaitRow>();
  FlatTally long_calls_s;
  for (const auto& row : rows) long_calls_s[catalog.find_node(row.node)] += seconds(row.total_ns);
  Ranking shares;
  for (Index i = 0; i < rows.size(); ++i) {
    const Index node = catalog.find_node(rows[i].node);
    const Amounts& waiting = nodes[node].waiting;
    if (waiting.empty() || waiting.back().first != data.rank) continue;
    shares.emplace_back(
        i, waiting.back().second * ratio(seconds(rows[i].total_ns), long_calls_s[node]));
  }
  for (const auto& [i, wait_s] : largest_first(shares, most_per_rank_)) {
    const Index node = catalog.find_node(rows[i].node);
    nodes[node].waited_for.emplace_back(rows[i].peer, wait_s);
    if (rows[i].is_receive) nodes[node].receiving_s += wait_s;
    nodes[node].has_pairs = true;
    waits.push_back({node, data.rank, rows[i].peer, wait_s});
  }
}

void Evidence::add_exact_waits(const RankData& data) {
  using enum profile::WaitPattern;
  const auto rows = data.tables.rows<profile::ExactWaitRow>();
  Ranking shares;
  for (Index i = 0; i < rows.size(); ++i) {
    if (rows[i].pattern < kOmpBarrier && rows[i].late_rank != profile::kOtherRanks) {
      shares.emplace_back(i, seconds(rows[i].wait_ns));
    }
  }
  for (const auto& [i, wait_s] : largest_first(shares, most_per_rank_)) {
    const profile::ExactWaitRow& row = rows[i];
    const Index node = catalog.find_node(row.node);
    if (row.pattern <= kLateReceiver) nodes[node].waited_for.emplace_back(row.late_rank, wait_s);
    if (row.pattern == kLateSender) nodes[node].receiving_s += wait_s;
    nodes[node].has_pairs = true;
    waits.push_back({node, data.rank, row.late_rank, wait_s});
  }
}

void keep_largest(std::vector<Wait>& waits) {
  std::ranges::stable_sort(waits, std::greater{}, &Wait::wait_s);
  if (waits.size() > kMostWaits) waits.resize(kMostWaits);
}

void Evidence::add_locks_and_counters(const RankData& data) {
  for (const auto& row : data.tables.rows<profile::LockWaitRow>()) {
    const Place holder = row.holder == 0 ? Place{} : catalog.user_place(row.holder);
    const auto entry = static_cast<Index>(std::ranges::find(holders, holder) - holders.begin());
    if (entry == holders.size()) holders.push_back(holder);
    nodes[catalog.find_node(row.node)].lock_holders[entry] += seconds(row.wait_ns);
  }
  for (const auto& row : data.tables.rows<profile::CounterRow>()) {
    const Index node = catalog.find_node(row.node);
    const ThreadData* thread = data.find_thread(row.thread);
    const bool is_idle =
        node == 0 && thread != nullptr && thread->row.role == profile::ThreadRole::kOpenMpWorker;
    if (!is_idle && computes(catalog.nodes()[node])) at(node).counters[row.event] += row.self_count;
  }
}

void Evidence::add_placement(const RankData& data, const Rank& rank) {
  for (const auto& row : data.tables.rows<profile::PlacementRow>()) {
    const ThreadData* thread = data.find_thread(row.thread);
    if (thread == nullptr || row.allowed_count == 0) continue;
    const double ready_s =
        seconds(thread->row.cpu_ns + row.run_delay_ns) - seconds(thread->row.startup_cpu_ns);
    if (ready_s < 0.4 * data.window_s) continue;
    CoreGroup& group = core_groups[{rank.host, row.allowed_cores}];
    group.cores = row.allowed_count;
    group.host_cores = row.host_cores;
    group.threads += 1;
    group.delay_s += std::min(seconds(row.run_delay_ns), data.window_s);
    if (group.ranks.empty() || group.ranks.back() != rank.rank) group.ranks.push_back(rank.rank);
  }
}

}  // namespace waitscope::analysis
