#include "reports/analysis/sample_shares.h"

#include <algorithm>
#include <cmath>

#include "aggregator/profile/openmp_rows.h"
#include "reports/analysis/lanes.h"

namespace waitscope::analysis {
namespace {

using profile::SamplePlace;
using profile::SampleRow;

// The most that creating and running a task, or fetching a chunk, is believed to cost. Time in the
// OpenMP runtime past that is the program's own doing, such as a loop around omp_get_wtime.
constexpr double kMostEventCostS = 5e-6;

double scheduling_events(const RankData& rank, std::uint32_t thread) {
  constexpr Id kTasks = id_of(profile::openmp::kTasksCreated);
  constexpr Id kChunks = id_of(profile::openmp::kChunks);
  double events = 0;
  auto row = std::ranges::partition_point(
      rank.details, [&](const profile::DetailRow& each) { return each.thread < thread; });
  for (; row != rank.details.end() && row->thread == thread; ++row) {
    if (row->metric == kTasks || row->metric == kChunks) events += row->value;
  }
  return events;
}

}  // namespace

struct SampleShares::NodeSamples {
  double compute_s = 0;
  double weight = 0;
  double off_processor_s = 0;

  double seconds_of(const SampleRow& sample) const {
    return (compute_s - off_processor_s) * ratio(sample.weight, weight);
  }
};

class SampleShares::ThreadPlacer {
 public:
  ThreadPlacer(const SampleShares& shares, const RankData& rank, ThreadData& thread,
               std::span<const SampleRow> samples)
      : shares_(shares),
        catalog_(shares.catalog_),
        measured_(shares.analysis_.run.measured),
        rank_(rank),
        thread_(thread),
        nodes_(thread.measures.size()) {
    for (const SampleRow& sample : samples) {
      const Measure* measure = thread.find(catalog_.find_node(sample.node));
      if (measure == nullptr || !computes(*measure)) continue;
      const std::size_t slot = measure - thread.measures.data();
      samples_.emplace_back(&sample, slot);
      nodes_[slot].weight += sample.weight;
    }
  }

  Lane place() {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const Measure& measure = thread_.measures[i];
      if (!computes(measure)) continue;
      // Of an unmeasured runtime's worker, only what samples saw is known.
      nodes_[i].compute_s = !thread_.is_idle_in(measure.node) ? measure.self_s
                            : shares_.is_timer_               ? nodes_[i].weight * 1e-9
                                                              : seconds(thread_.row.cpu_ns);
    }
    if (measured_.samples) find_time_off_processor();
    lane_.paths.reserve(nodes_.size() + samples_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) place_measure(thread_.measures[i], nodes_[i]);
    const double overhead_share = share_that_is_overhead();
    for (const auto& [sample, slot] : samples_) place_sample(*sample, slot, overhead_share);
    sort_cells(lane_);
    return std::move(lane_);
  }

 private:
  bool computes(const Measure& measure) const {
    if (thread_.is_idle_in(measure.node)) return !measured_.openmp;
    return time_class_of(catalog_.nodes()[measure.node].kind) == TimeClass::kCompute;
  }

  // Samples tell which part of the thread's time off the processor fell into compute, and its
  // processor clock bounds their noise. Nodes share it by the time that their samples lack.
  void find_time_off_processor() {
    const auto lack_s = [&](const NodeSamples& node) {
      return node.compute_s - (shares_.is_timer_ ? node.weight * 1e-9 : 0);
    };
    double life_s = 0, compute_s = 0, net_lack_s = 0, all_lack_s = 0;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      life_s += thread_.measures[i].self_s - thread_.measures[i].wait_s * is_finalize(i);
      compute_s += nodes_[i].compute_s;
      net_lack_s += lack_s(nodes_[i]);
      all_lack_s += std::max(lack_s(nodes_[i]), 0.0);
    }
    const double cpu_s = seconds(thread_.row.cpu_ns);
    const double most_s = life_s + seconds(rank_.row.account_paused_ns) - cpu_s;
    // Twice the standard deviation of the time that samples see.
    const double noise_s = 2 * std::sqrt(compute_s * shares_.period_s_);
    const double estimate_s =
        shares_.is_timer_ && net_lack_s > noise_s ? std::min(net_lack_s, most_s) : 0;
    const double off_s = std::min(std::max({estimate_s, compute_s - cpu_s, 0.0}), all_lack_s);
    for (NodeSamples& node : nodes_) {
      node.off_processor_s = std::max(lack_s(node), 0.0) * ratio(off_s, all_lack_s);
    }
  }

  bool is_finalize(std::size_t slot) const {
    return catalog_.nodes()[thread_.measures[slot].node].is_finalize;
  }

  bool may_be_overhead(const SampleRow& sample, std::size_t slot) const {
    return measured_.openmp && sample.place == SamplePlace::kOpenMp && !sample.is_startup &&
           catalog_.nodes()[thread_.measures[slot].node].parallel != kNone;
  }

  double share_that_is_overhead() const {
    double runtime_s = 0;
    for (const auto& [sample, slot] : samples_) {
      if (may_be_overhead(*sample, slot)) runtime_s += nodes_[slot].seconds_of(*sample);
    }
    if (runtime_s <= 0) return 0;
    return std::min(1.0,
                    scheduling_events(rank_, thread_.row.thread) * kMostEventCostS / runtime_s);
  }

  void place_measure(Measure& measure, const NodeSamples& samples) {
    if (thread_.is_idle_in(measure.node)) return;
    const Node& node = catalog_.nodes()[measure.node];
    const bool is_own_path = node.kind != profile::RegionKind::kOmpLockWait;
    lane_.paths.push_back(
        {node.path, is_own_path ? measure.visits : 0,
         samples.weight > 0 ? 0 : std::max(measure.self_s - samples.off_processor_s, 0.0),
         waiting_s(node, measure), measure.bytes_sent, measure.bytes_received});
    if (samples.off_processor_s > 0) {
      measure.off_processor_s = samples.off_processor_s;
      add_time(catalog_.off_processor_path(measure.node), samples.off_processor_s);
    }
  }

  // The name of a runtime whose calls were not measured, so that it may have been spinning.
  const char* unmeasured_runtime(SamplePlace place) const {
    if (place == SamplePlace::kTool) return "[Waitscope]";
    if (place == SamplePlace::kMpi && !measured_.mpi) return "[MPI library]";
    return place == SamplePlace::kOpenMp && !measured_.openmp ? "[OpenMP runtime]" : nullptr;
  }

  void place_sample(const SampleRow& sample, std::size_t slot, double overhead_share) {
    Measure& measure = thread_.measures[slot];
    double time_s = nodes_[slot].seconds_of(sample);
    if (overhead_share > 0 && may_be_overhead(sample, slot)) {
      add_time(catalog_.overhead_path(measure.node), time_s * overhead_share);
      measure.runtime_s = std::min(measure.runtime_s + time_s * overhead_share, measure.account_s);
      time_s *= 1 - overhead_share;
    }
    if (time_s <= 0) return;
    const StackPosition position = catalog_.locate(measure.node, sample.frame);
    if (position.is_cut) shares_.analysis_.hotspots.cut_samples += sample.count;
    if (const char* runtime = unmeasured_runtime(sample.place)) {
      return add_time(catalog_.runtime_path(position.path, runtime), time_s);
    }
    add_time(position.path, time_s);
    if (position.place.file == kNone || position.place.line == 0) return;
    lane_.lines.push_back({position.path, position.place.file, position.place.line, time_s});
  }

  void add_time(Index path, double time_s) {
    lane_.paths.push_back({.path = path, .self_s = time_s});
  }

  const SampleShares& shares_;
  Catalog& catalog_;
  const Measured& measured_;
  const RankData& rank_;
  ThreadData& thread_;
  std::vector<NodeSamples> nodes_;  // As in the thread's measures.
  std::vector<std::pair<const SampleRow*, std::size_t>> samples_;
  Lane lane_;
};

SampleShares::SampleShares(const profile::Tables& shared, Catalog& catalog, Analysis& analysis)
    : catalog_(catalog), analysis_(analysis) {
  const auto sampling = shared.only_row<profile::SamplingRow>();
  is_timer_ = sampling.event.empty();
  period_s_ = seconds(sampling.period);
}

std::vector<Lane> SampleShares::place(RankData& rank) {
  const auto samples = rank.tables.rows<SampleRow>();
  for (const SampleRow& sample : samples) analysis_.hotspots.samples += sample.count;
  std::vector<Lane> lanes;
  lanes.reserve(rank.threads.size());
  auto end = samples.begin();
  for (ThreadData& thread : rank.threads) {
    const std::uint32_t number = thread.row.thread;
    const auto begin = std::find_if(end, samples.end(),
                                    [&](const SampleRow& row) { return row.thread >= number; });
    end = std::find_if(begin, samples.end(),
                       [&](const SampleRow& row) { return row.thread != number; });
    Lane& lane = lanes.emplace_back(ThreadPlacer(*this, rank, thread, {begin, end}).place());
    lane.thread = lane.last_thread = number;
    lane.role = thread.row.role;
    lane.cpu_s = seconds(thread.row.cpu_ns);
  }
  return lanes;
}

}  // namespace waitscope::analysis
