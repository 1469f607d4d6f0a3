#include "tests/reports/synthetic_job.h"

#include "aggregator/profile/mpi_rows.h"
#include "tests/reports/profile_maker.h"

namespace waitscope::test {
namespace {

using namespace profile;
using enum RegionKind;

constexpr std::uint64_t kSteps = 1000;
constexpr std::uint32_t kKernels = 10;
constexpr std::uint64_t kBins = 64;

class JobMaker {
 public:
  explicit JobMaker(const JobShape& shape) : shape_(shape), random_(shape.seed) {
    maker_.measured.emplace_back("samples");
    step_ = maker_.node(ProfileMaker::kRoot, kUser, "step", maker_.stack({{"main", 20}}));
    parallel_ = maker_.node(step_, kOmpParallel, "omp parallel",
                            maker_.stack({{"main", 21}, {"solve", 40}}));
    barrier_ = maker_.node(parallel_, kOmpBarrier, "omp barrier");
    write_ =
        maker_.node(ProfileMaker::kRoot, kIo, "write", maker_.stack({{"main", 30}, {"save", 90}}));
    for (std::uint32_t i = 0; i < kKernels; ++i) {
      kernels_.push_back(maker_.stack(
          {{"solve", 41 + i, true}, {"kernel_" + std::to_string(i), 100 + 10 * i}}, kOpenMpBody));
    }
    for (std::uint32_t i = 0; i < shape.sites; ++i) {
      const Id frame = maker_.stack({{"main", 22}, {"exchange_" + std::to_string(i / 4), 300 + i}});
      sites_.push_back(i % 2 == 0 ? maker_.node(step_, kMpiCollective, "MPI_Allreduce", frame)
                                  : maker_.node(step_, kMpiSend, "MPI_Send", frame));
    }
    maker_.more.add<MetricRow>(
        {{id_of(kMessageSizes), kMessageSizes, Unit::kCount, Combine::kSum}});
  }

  Profile make() {
    for (std::uint32_t rank = 0; rank < shape_.ranks; ++rank) add_rank(rank);
    return maker_.finish();
  }

 private:
  // From 0.9 to 1.1.
  double jitter() {
    return 0.9 + static_cast<double>((random_ = combine(random_, 1)) % 1000) / 5000;
  }

  void add_rank(std::uint32_t number) {
    RankMaker rank(shape_.threads);
    rank.row.host = "node" + std::to_string(number / 128);
    const double team_s = (number == shape_.slow_rank() ? 9 : 6) * jitter();
    for (std::uint32_t thread = 0; thread < shape_.threads; ++thread) {
      const double busy_s = team_s * jitter() / 1.1;
      rank.spend(thread, parallel_, busy_s, kSteps);
      rank.spend(thread, barrier_, team_s - busy_s, kSteps);
      for (std::uint32_t i = 0; i < kKernels; ++i)
        rank.sample(thread, parallel_, kernels_[i], busy_s / (i + 2) / 2 * jitter());
    }
    rank.spend(0, ProfileMaker::kRoot, 0.1 * jitter());
    rank.spend(0, step_, 0.2 * jitter(), kSteps);
    rank.spend(0, write_, 0.1 * jitter(), 10).bytes_sent = 1 << 20;
    add_mpi(rank, number, 11 - team_s);
    add_timeline(rank, team_s);
    maker_.add(std::move(rank));
  }

  void add_mpi(RankMaker& rank, std::uint32_t number, double mpi_s) {
    std::vector<DetailRow> sizes;
    std::uint64_t sends = 0, bytes = 0;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      const std::uint64_t size = 8 << i % 12;
      rank.spend(0, sites_[i], mpi_s / sites_.size() * jitter(), kSteps).bytes_sent = kSteps * size;
      sizes.push_back({0, sites_[i], id_of(kMessageSizes), size_bucket(size), kSteps});
      sends += i % 2 * kSteps;
      bytes += i % 2 * kSteps * size;
    }
    rank.more.add(sizes);
    rank.more.add<MessageRow>({{(number + 1) % shape_.ranks, sends, bytes, 0, 0},
                               {(number + shape_.ranks - 1) % shape_.ranks, 0, 0, sends, bytes}});
  }

  void add_timeline(RankMaker& rank, double team_s) {
    constexpr std::uint64_t kWidthNs = 11'000'000'000 / kBins;
    std::vector<TimelineRow> bins;
    for (std::uint32_t thread = 0; thread < shape_.threads; ++thread) {
      for (std::uint64_t bin = 0; bin < kBins; ++bin) {
        const auto compute_ns = static_cast<std::uint64_t>(kWidthNs * team_s / 11 * jitter());
        TimelineRow& row =
            bins.emplace_back(TimelineRow{thread, bin * kWidthNs, kWidthNs, compute_ns});
        (thread == 0 ? row.mpi_ns : row.idle_ns) = kWidthNs - compute_ns;
      }
    }
    rank.more.add(bins);
  }

  JobShape shape_;
  Id random_;
  ProfileMaker maker_;
  Id step_, parallel_, barrier_, write_;
  std::vector<Id> kernels_, sites_;
};

}  // namespace

Profile synthetic_job(const JobShape& shape) { return JobMaker(shape).make(); }

}  // namespace waitscope::test
