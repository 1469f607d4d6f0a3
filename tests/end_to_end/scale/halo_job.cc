#include "tests/end_to_end/scale/halo_job.h"

#include <array>
#include <bit>
#include <string>

#include "aggregator/profile/mpi_rows.h"
#include "aggregator/profile/placement_rows.h"
#include "aggregator/profile/run_rows.h"
#include "aggregator/profile/wait_rows.h"

namespace waitscope::test {
namespace {

using namespace profile;
using enum RegionKind;

constexpr Id kRoot = ProfileMaker::kRoot;
constexpr std::uint64_t kPhaseNs = 200'000'000;
constexpr std::uint64_t kSamplePeriodNs = 4'000'000;
constexpr std::uint32_t kKernelLines = 20;
constexpr std::uint32_t kSampledLines = 4;
constexpr std::uint32_t kDurationClasses = 7;
constexpr std::uint32_t kLoggedSteps = 36;
constexpr std::uint64_t kBins = 100;
constexpr std::uint32_t kRanksPerHost = 128;

// Within a twentieth of `value`, and the same for one rank and key.
std::uint64_t about(std::uint64_t value, std::uint32_t rank, Id key) {
  return value - value / 20 + combine(key, rank) % (value / 10 + 1);
}

std::uint32_t class_of(std::uint64_t value) { return std::bit_width(value); }

}  // namespace

HaloJob::HaloJob(std::uint32_t ranks, std::uint32_t sites) : ranks_(ranks) {
  ProfileMaker maker;
  maker.measured.emplace_back("samples");
  for (std::uint32_t i = 0; i < sites / kSitesPerPhase; ++i) {
    const std::string name = "phase_" + std::to_string(i);
    const auto site = [&](RegionKind kind, const char* call, std::uint32_t line) {
      return maker.node(kRoot, kind, call, maker.stack({{"main", 10 + i}, {name, 100 * i + line}}));
    };
    Phase& phase = phases_.emplace_back(
        Phase{i, site(kMpiPost, "MPI_Irecv", 2), site(kMpiPost, "MPI_Isend", 3),
              site(kMpiWait, "MPI_Waitall", 4), site(kMpiCollective, "MPI_Allreduce", 5)});
    for (std::uint32_t line = 0; line < kKernelLines; ++line) {
      phase.kernel_lines.push_back(
          maker.stack({{"main", 10 + i},
                       {name, 100 * i + 1},
                       {"kernel_" + std::to_string(i), 100 * i + 50 + line}}));
    }
  }
  maker.more.add<MetricRow>({{id_of(kMessageSizes), kMessageSizes, Unit::kCount, Combine::kSum}});
  definitions_ = maker.finish().shared;
  symbols_ = *definitions_.find(SymbolRow::kTable);
  definitions_.remove(SymbolRow::kTable);
  auto run = definitions_.only_row<RunRow>();
  run.ranks = ranks;
  run.account_wall_ns = wall_ns();
  definitions_.add<RunRow>({run});
}

// The slow rank holds up the first phase for a quarter of the time that all phases would take.
std::uint64_t HaloJob::wall_ns() const { return phases_.size() * (kPhaseNs + kPhaseNs / 4); }

HaloJob::Times HaloJob::times_of(std::uint32_t rank, const Phase& phase) const {
  const std::uint64_t delay_ns = phase.number == 0 ? phases_.size() * kPhaseNs / 4 : 0;
  Times times{.kernel_ns = about(kPhaseNs * 3 / 4, rank, phase.reduce),
              .post_ns = about(kPhaseNs / 100, rank, phase.send),
              .wait_ns = about(kPhaseNs / 10, rank, phase.wait)};
  if (rank == slow_rank()) times.kernel_ns += delay_ns;
  times.reduce_ns = kPhaseNs + delay_ns - times.kernel_ns - 2 * times.post_ns - times.wait_ns;
  return times;
}

std::uint32_t HaloJob::neighbour(std::uint32_t rank, std::uint32_t which) const {
  const std::uint32_t stride = std::array{1U, 32U, 1024U}[which / 2] % ranks_;
  return (rank + (which % 2 == 0 ? stride : ranks_ - stride)) % ranks_;
}

// Each rank hits other lines, so the shared tables grow as ranks are merged.
std::vector<SampleRow> HaloJob::samples_of(std::uint32_t rank, const Phase& phase) const {
  const std::uint64_t weight = times_of(rank, phase).kernel_ns / kSampledLines;
  std::vector<SampleRow> rows;
  for (std::uint32_t i = 0; i < kSampledLines; ++i) {
    const Id line = phase.kernel_lines[(combine(phase.wait, rank) % 1000 + i) % kKernelLines];
    rows.push_back(
        {0, kRoot, line, SamplePlace::kProgram, false, weight / kSamplePeriodNs, weight});
  }
  return rows;
}

Tables HaloJob::own_tables(std::uint32_t rank) const {
  Tables own;
  own.add<RankRow>({{.host = "node" + std::to_string(rank / kRanksPerHost),
                     .account_end_ns = wall_ns(),
                     .finished = true,
                     .capacity = 1,
                     .peak_resident_bytes = about(500'000'000, rank, 0)}});
  own.add<ThreadRow>({{0, ThreadRole::kPrimary, 0, 1, 0, wall_ns(), wall_ns()}});
  own.add<PlacementRow>({{0, std::to_string(rank % kRanksPerHost), 1, kRanksPerHost}});
  own.add<CoreUseRow>({{0, rank % kRanksPerHost, wall_ns()}});
  add_measures(rank, own);
  add_waits(rank, own);
  add_timeline(rank, own);
  return own;
}

void HaloJob::add_measures(std::uint32_t rank, Tables& own) const {
  std::vector<MeasureRow> measures = {{0, kRoot, 1}};
  std::vector<DetailRow> sizes;
  std::vector<SampleRow> samples;
  const auto call = [&](Id node, std::uint64_t visits, std::uint64_t ns, std::uint64_t sent,
                        std::uint64_t received) {
    measures.push_back({0, node, visits, ns, 0, about(ns / visits / 4, rank, node),
                        about(ns / visits * 30, rank, node), visits * sent, visits * received});
    if (sent + received > 0) {
      sizes.push_back(
          {0, node, id_of(kMessageSizes), size_bucket(std::max(sent, received)), visits});
    }
  };
  std::uint64_t bytes = 0;
  for (const Phase& phase : phases_) {
    const Times times = times_of(rank, phase);
    measures.front().self_ns += times.kernel_ns;
    call(phase.receive, kNeighbours * kSteps, times.post_ns, 0, phase.message_bytes());
    call(phase.send, kNeighbours * kSteps, times.post_ns, phase.message_bytes(), 0);
    call(phase.wait, kSteps, times.wait_ns, 0, 0);
    call(phase.reduce, kSteps, times.reduce_ns, 8, 8);
    for (const SampleRow& row : samples_of(rank, phase)) samples.push_back(row);
    bytes += kSteps * phase.message_bytes();
  }
  own.add(measures);
  own.add(sizes);
  own.add(samples);

  const std::uint64_t count = kSteps * phases_.size();
  std::vector<MessageRow> messages;
  messages.reserve(kNeighbours);
  for (std::uint32_t i = 0; i < kNeighbours; ++i) {
    messages.push_back({neighbour(rank, i), count, bytes, count, bytes});
  }
  own.add(messages);
  own.add<CommunicatorRow>(
      {{2, "MPI_COMM_WORLD", "", ranks_, false, false, count, count, 8 * count, 8 * count,
        kNeighbours * count, kNeighbours * bytes, kNeighbours * count, kNeighbours * bytes}});
}

void HaloJob::add_waits(std::uint32_t rank, Tables& own) const {
  std::vector<SlowCallRow> slow_calls;
  std::vector<PeerWaitRow> peer_waits;
  for (const Phase& phase : phases_) {
    const std::uint64_t wait_ns = times_of(rank, phase).wait_ns;
    const std::uint64_t bytes = 2 * kNeighbours * phase.message_bytes();
    for (std::uint32_t i = 0; i < kDurationClasses; ++i) {
      const std::uint64_t calls = about(kSteps * 9 / 20 >> i, rank, phase.wait + i);
      const std::uint64_t total_ns = about(wait_ns / (kDurationClasses + 1), rank, phase.send + i);
      slow_calls.push_back({0, phase.wait, class_of(bytes), 13 + i, calls, 2 * kNeighbours * calls,
                            bytes * calls, total_ns});
    }
    for (std::uint32_t i = 0; i < kNeighbours; ++i) {
      peer_waits.push_back({phase.wait, neighbour(rank, i), true,
                            about(wait_ns / (kNeighbours + 1), rank, phase.receive + i)});
    }
  }
  own.add(slow_calls);
  own.add(peer_waits);
}

void HaloJob::add_timeline(std::uint32_t rank, Tables& own) const {
  std::uint64_t compute_ns = 0;
  for (const Phase& phase : phases_) compute_ns += times_of(rank, phase).kernel_ns;
  const std::uint64_t width_ns = wall_ns() / kBins;
  std::vector<TimelineRow> bins;
  for (std::uint64_t bin = 0; bin < kBins; ++bin) {
    const std::uint64_t busy_ns = about(compute_ns / kBins, rank, bin);
    bins.push_back({0, bin * width_ns, width_ns, busy_ns, width_ns - busy_ns});
  }
  own.add(bins);
}

Tables HaloJob::shared_tables(std::uint32_t rank) const {
  std::vector<CollectiveInstanceRow> instances;
  std::vector<LeadUpRow> lead_ups;
  std::vector<TransferRow> transfers;
  for (const Phase& phase : phases_) {
    const Times times = times_of(rank, phase);
    for (std::uint32_t step = 0; step < kLoggedSteps; ++step) {
      const Id instance = combine(phase.reduce, step);
      const std::uint64_t ns = about(times.reduce_ns / kSteps, rank, instance);
      instances.push_back({instance % ((std::uint64_t{kLoggedSteps} << 32) / kSteps), instance,
                           phase.reduce, 0, ranks_, 1, ns, ns, rank});
    }
    const std::uint32_t held = class_of((times.wait_ns + times.reduce_ns) / kSteps);
    for (const SampleRow& row : samples_of(rank, phase)) {
      lead_ups.push_back({phase.wait, phase.reduce, held, kRoot, row.frame, row.count, row.weight});
    }
    const std::uint64_t bytes = 2 * kNeighbours * phase.message_bytes();
    transfers.push_back(
        {class_of(bytes), class_of(times.wait_ns / kSteps), kSteps, kSteps * bytes, times.wait_ns});
  }
  Tables shared = definitions_;
  shared.add(instances);
  shared.add(lead_ups);
  shared.add(transfers);
  return shared;
}

}  // namespace waitscope::test
