#include <algorithm>
#include <span>

#include "aggregator/profile/counter_rows.h"
#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/io_rows.h"
#include "aggregator/profile/openmp_rows.h"
#include "aggregator/profile/run_rows.h"
#include "aggregator/profile/trace_rows.h"
#include "reports/trace/import/tables.h"

namespace waitscope::trace {
namespace {

using namespace profile;

constexpr const char* kAllFiles = "(all files)";

std::uint64_t less(std::uint64_t whole, std::uint64_t part) {
  return whole - std::min(whole, part);
}

// A rank's life and its account, in the trace's time.
struct Span {
  Span(const RankTally& rank, std::span<const ThreadTally> threads) {
    for (const ThreadTally& thread : threads) {
      start_ns = std::min(start_ns, thread.begin_ns);
      end_ns = std::max(end_ns, thread.end_ns);
    }
    start_ns = std::min(start_ns, end_ns);
    end_ns = std::min(end_ns, rank.account_end_ns);
    begin_ns = std::max(start_ns, rank.account_begin_ns);
  }

  std::uint64_t account_ns() const { return less(end_ns, begin_ns); }

  std::uint64_t start_ns = kNever;
  std::uint64_t begin_ns = 0;
  std::uint64_t end_ns = 0;
};

struct BarrierTime {
  double overhead_share() const { return all_ns == 0 ? 0 : 1.0 * overhead_ns / all_ns; }

  std::uint64_t all_ns = 0;
  std::uint64_t overhead_ns = 0;
};

class RankWriter {
 public:
  RankWriter(const Definitions& definitions, const Tallies& tallies, std::uint32_t rank)
      : definitions_(definitions),
        tallies_(tallies),
        process_(definitions.ranks[rank]),
        rank_(tallies.ranks[rank]),
        threads_(std::span(tallies.threads).subspan(process_.first_location, process_.locations)),
        span_(rank_, threads_) {}

  std::uint64_t account_ns() const { return span_.account_ns(); }

  void take_waits(const Tables& exact) {
    has_exact_waits_ = true;
    for (const auto& row : exact.rows<ExactWaitRow>())
      waits_ns_[{row.thread, row.node}] += row.wait_ns;
  }

  Tables write(std::uint64_t longest_account_ns, std::vector<TransferRow>& transfers) {
    finalize_wait_ns_ = longest_account_ns - account_ns();
    Tables tables;
    for (std::uint32_t i = 0; i < threads_.size(); ++i)
      add_thread(definitions_.locations[process_.first_location + i].thread, threads_[i]);
    for (const SlowCallRow& row : std::get<std::vector<SlowCallRow>>(rows_))
      transfers.push_back({row.size_class, row.duration_class, row.calls, row.bytes, row.total_ns});
    add_traffic();
    add(RankRow{.host = process_.host,
                .account_begin_ns = instant(span_.begin_ns),
                .account_end_ns = less(instant(span_.end_ns), rank_.paused_ns),
                .account_paused_ns = rank_.paused_ns,
                .finished = true,
                // Or the analysis would make up a wait in an MPI_Finalize that the trace lacks.
                .ends_paused = rank_.account_end_ns == kNever,
                .capacity = 1 + static_cast<std::uint32_t>(
                                    std::ranges::count_if(threads_, &ThreadTally::is_worker))});
    std::apply([&](const auto&... rows) { (tables.add(rows), ...); }, rows_);
    return tables;
  }

 private:
  template <typename Row>
  void add(Row row) {
    std::get<std::vector<Row>>(rows_).push_back(std::move(row));
  }

  std::uint64_t instant(std::uint64_t time_ns) const { return less(time_ns, span_.start_ns); }

  void add_thread(std::uint32_t number, const ThreadTally& thread) {
    if (thread.begin_ns == kNever && number != 0) return;
    add(ThreadRow{.thread = number,
                  .role = number == 0          ? ThreadRole::kPrimary
                          : thread.is_worker() ? ThreadRole::kOpenMpWorker
                                               : ThreadRole::kProgram,
                  .lives = 1,
                  .begin_ns = instant(std::min(thread.begin_ns, thread.end_ns)),
                  .end_ns = instant(thread.end_ns)});
    barriers_ = {};
    for (const NodeTally& tally : thread.nodes) {
      add_measure(number, tally);
      add_details(number, tally);
      add_counters(number, thread, tally);
    }
    for (auto [key, row] : thread.slow_calls) {
      row.thread = number;
      add(row);
    }
    add_timeline(number, thread);
  }

  void add_measure(std::uint32_t thread, const NodeTally& tally) {
    const TraceNode& node = tallies_.nodes[tally.node];
    MeasureRow row = tally.row;
    row.thread = thread;
    row.node = node.id;
    row.least_ns = std::min(row.least_ns, row.most_ns);
    if (node.region != kNoIndex) {
      const RegionDefinition& region = definitions_.regions[node.region];
      // The analysis adds the wait for the last rank, which the trace has inside the call.
      if (is_finalize(region)) row.self_ns = less(row.self_ns, finalize_wait_ns_);
      if (activity_of(region.kind) == Activity::kIo) add_io(row);
      if (const std::optional<NodePart> part = part_of(region.kind)) split_off(*part, tally, row);
    }
    add(row);
  }

  // What a barrier takes after the last thread's arrival is the runtime's overhead.
  void split_off(const NodePart& part, const NodeTally& tally, MeasureRow& row) {
    MeasureRow child{.thread = row.thread, .node = part.id_under(row.node)};
    const std::uint64_t counted_ns = less(row.self_ns, row.startup_self_ns);
    if (part.kind == RegionKind::kOmpLockWait) {
      child.visits = row.visits;
      child.self_ns = std::min(tally.lock_wait_ns, row.self_ns);
      child.startup_self_ns = less(child.self_ns, counted_ns);
    } else if (has_exact_waits_) {
      child.self_ns = less(counted_ns, waits_ns_[{row.thread, row.node}]);
      barriers_ = {barriers_.all_ns + counted_ns, barriers_.overhead_ns + child.self_ns};
    }
    row.self_ns -= child.self_ns;
    row.startup_self_ns -= child.startup_self_ns;
    if (child.self_ns > 0) add(child);
  }

  void add_io(const MeasureRow& row) {
    add(IoFileRow{id_of(kAllFiles), kAllFiles, FileKind::kManyFiles});
    add(IoRow{row.thread, row.node, id_of(kAllFiles), row.visits, 0, row.self_ns,
              row.bytes_received, row.bytes_sent});
  }

  void add_details(std::uint32_t thread, const NodeTally& tally) {
    const auto detail = [&](const char* metric, std::uint32_t index, std::uint64_t value) {
      if (value > 0)
        add(DetailRow{thread, tallies_.nodes[tally.node].id, id_of(metric), index, value});
    };
    detail(openmp::kForks, 0, tally.forks);
    detail(openmp::kTasksCreated, 0, tally.tasks_created);
    detail(openmp::kHoldTime, 0, tally.hold_ns);
    for (std::uint32_t i = 0; i < tally.sizes.size(); ++i) detail(kMessageSizes, i, tally.sizes[i]);
  }

  void add_counters(std::uint32_t number, const ThreadTally& thread, const NodeTally& tally) {
    for (std::size_t metric = 0; metric < thread.readings.size(); ++metric) {
      if (thread.readings[metric] == kNever) continue;
      add(CounterRow{number, tallies_.nodes[tally.node].id,
                     id_of(definitions_.metrics[metric].name),
                     metric < tally.counts.size() ? tally.counts[metric] : 0});
    }
  }

  void add_timeline(std::uint32_t number, const ThreadTally& thread) {
    const std::uint64_t width_ns = thread.timeline.width_ns();
    std::uint64_t begin_ns = instant(thread.timeline.begin_ns());
    for (const auto& [compute, mpi, omp_wait, overhead, lock, io, outside] :
         thread.timeline.bins()) {
      const std::uint64_t idle = thread.is_worker() ? outside : 0;
      // Which part of a barrier is overhead is known only for the whole run.
      const auto released = static_cast<std::uint64_t>(barriers_.overhead_share() * omp_wait);
      // The last bin is only as wide as it is full.
      const std::uint64_t filled_ns = compute + mpi + omp_wait + overhead + lock + io + outside;
      const bool is_last = &compute == thread.timeline.bins().back().data();
      add(TimelineRow{number, begin_ns, is_last ? std::max<std::uint64_t>(filled_ns, 1) : width_ns,
                      compute + outside - idle, mpi, omp_wait - released, overhead + released, lock,
                      io, idle});
      begin_ns += width_ns;
    }
  }

  void add_traffic() {
    for (auto [peer, row] : rank_.peers) {
      row.peer = peer;
      add(row);
    }
    for (auto [index, row] : rank_.communicators) {
      if (index >= definitions_.communicators.size()) continue;
      const CommunicatorDefinition& communicator = definitions_.communicators[index];
      row.id = combine(id_of(communicator.name), index);
      row.name = communicator.name;
      row.size =
          communicator.is_self ? 1 : communicator.ranks.size() + communicator.other_ranks.size();
      row.is_inter = !communicator.other_ranks.empty();
      add(row);
    }
  }

  template <typename... Rows>
  using Vectors = std::tuple<std::vector<Rows>...>;

  const Definitions& definitions_;
  const Tallies& tallies_;
  const Process& process_;
  const RankTally& rank_;
  std::span<const ThreadTally> threads_;
  Span span_;
  std::uint64_t finalize_wait_ns_ = 0;
  bool has_exact_waits_ = false;
  BarrierTime barriers_;  // Of the thread that is being added.
  std::map<std::pair<std::uint32_t, Id>, std::uint64_t> waits_ns_;  // By thread and node.
  Vectors<RankRow, ThreadRow, MeasureRow, DetailRow, TimelineRow, CounterRow, SlowCallRow,
          MessageRow, CommunicatorRow, IoFileRow, IoRow>
      rows_;
};

}  // namespace

void add_ranks(const Definitions& definitions, const Tallies& tallies, const ReplayResult& result,
               Profile& profile) {
  const std::uint32_t ranks = definitions.ranks.size();
  auto run = profile.shared.only_row<RunRow>();
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    run.account_wall_ns =
        std::max(run.account_wall_ns, RankWriter(definitions, tallies, rank).account_ns());
  }
  std::vector<TransferRow> transfers;
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    RankWriter writer(definitions, tallies, rank);
    if (result.problem.empty()) writer.take_waits(result.ranks[rank]);
    profile.ranks.push_back({rank, pack(writer.write(run.account_wall_ns, transfers))});
  }
  profile.shared.add<RunRow>({run});
  profile.shared.add(transfers);
  profile.shared.add<MetricRow>({
      {id_of(openmp::kForks), openmp::kForks, Unit::kCount, Combine::kSum},
      {id_of(openmp::kTasksCreated), openmp::kTasksCreated, Unit::kCount, Combine::kSum},
      {id_of(openmp::kHoldTime), openmp::kHoldTime, Unit::kNanoseconds, Combine::kSum},
      {id_of(kMessageSizes), kMessageSizes, Unit::kCount, Combine::kSum},
  });
}

}  // namespace waitscope::trace
