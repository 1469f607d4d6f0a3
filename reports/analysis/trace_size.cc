#include "reports/analysis/trace_size.h"

#include <algorithm>
#include <cmath>

#include "aggregator/profile/mpi_rows.h"
#include "aggregator/profile/openmp_rows.h"

// OTF2 spends one byte on a record's type, one on its length if it has several fields, and nine on
// each new instant. A number takes one byte more than it has.
namespace waitscope::analysis {
namespace {

using profile::RegionKind;
namespace openmp = profile::openmp;

constexpr double kInstant = 9;
constexpr double kHead = 2;
constexpr double kSmall = 1.5;  // A communicator, a handle or a thread: 0, or below 256.
constexpr double kTag = 2;

double number_bytes(double value) { return value < 1 ? 1 : 2 + std::floor(std::log2(value) / 8); }

// Of a counter that rises evenly from 0 to `last`.
double counter_bytes(double last) {
  double bytes = 2;
  for (int bits = 8; std::ldexp(1, bits) < last; bits += 8) bytes += 1 - std::ldexp(1, bits) / last;
  return bytes;
}

class SizeModel {
 public:
  explicit SizeModel(const Analysis& analysis)
      : ranks_(std::max<double>(analysis.ranks.size(), 1)),
        threads_(std::max<double>(analysis.run.threads, 1)),
        buffered_calls_(analysis.regions.size()) {
    double regions = 0;
    for (const Path& path : analysis.paths) regions += path.visits > 0 ? 1 : 0;
    edge_ = kInstant + 1 + counter_bytes(regions);
    if (!analysis.counters.empty()) edge_ += kHead + 2;
    for (const NamedValue& counter : analysis.counters)
      edge_ += 1 + counter_bytes(counter.value / threads_);
    for (const IoUse& use : analysis.io.sites) buffered_calls_[use.region] += use.buffered_calls;
    for (const Region& region : analysis.regions) {
      if (region.kind == RegionKind::kMpiPost) requests_ += messages_of(region);
      if (region.kind == RegionKind::kOmpTask) tasks_ += region.visits;
      if (region.kind == RegionKind::kOmpLock) acquisitions_ += region.visits;
      if (region.kind == RegionKind::kIo) transfers_ += region.visits;
    }
    for (const double calls : buffered_calls_) transfers_ -= calls;
  }

  double bytes_of(const Region& region, Index index) const {
    const double visits =
        std::max(0.0, static_cast<double>(region.visits) - buffered_calls_[index]);
    return visits * 2 * edge_ + (is_mpi(region.kind)      ? mpi_bytes(region)
                                 : is_openmp(region.kind) ? openmp_bytes(region, visits)
                                                          : io_bytes(region, visits));
  }

 private:
  static double detail(const Region& region, const char* name) {
    return static_cast<double>(region.detail_sum(name).value_or(0));
  }
  static double messages_of(const Region& region) { return detail(region, profile::kMessageSizes); }

  double mpi_bytes(const Region& region) const {
    double sizes = 0;
    for (const Detail& bucket : region.details) {
      if (bucket.metric != profile::kMessageSizes) continue;
      sizes += static_cast<double>(bucket.value) *
               number_bytes(std::ldexp(0.5, static_cast<int>(bucket.index)));
    }
    const double messages = messages_of(region);
    const double envelope = kHead + counter_bytes(ranks_) - 1 / ranks_ + kSmall + kTag;
    switch (region.kind) {
      case RegionKind::kMpiPost:
        return sizes + messages * (envelope + 1 + 2 * counter_bytes(requests_ / ranks_));
      case RegionKind::kMpiCollective:
        return region.name.starts_with("MPI_Neighbor")
                   ? 0
                   : 2 * sizes + messages * (2 * kHead + 2 + kSmall);
      case RegionKind::kMpiOneSidedSync:
        return static_cast<double>(region.visits) * 2 * envelope;
      case RegionKind::kMpiIo:
        return io_bytes(region, messages);
      default:
        return sizes + messages * envelope;
    }
  }

  double openmp_bytes(const Region& region, double visits) const {
    if (region.kind == RegionKind::kOmpParallel) {
      // A team's closing barrier ends at the same instant as its region.
      const double forks = detail(region, openmp::kForks);
      return visits * 2 * (kHead + kSmall) + forks * (2 * kHead + 3) -
             (visits > forks ? visits * kInstant : 0);
    }
    if (region.kind == RegionKind::kOmpTask) {
      const double back = kHead + 2 * kSmall + 1;
      const double task = back - 1 + counter_bytes(tasks_ / threads_);
      // Only a task that may be deferred is created at an instant of its own.
      return visits * (3 * task + back + (threads_ > ranks_ ? kInstant : 0)) +
             detail(region, openmp::kSuspensions) * (2 * edge_ + task + back);
    }
    if (region.kind != RegionKind::kOmpLock) return 0;
    const double failures = region.name == "omp test lock" ? detail(region, openmp::kContended) : 0;
    return (visits - failures) *
           (kInstant + 2 * (kHead + 1 + kSmall + counter_bytes(acquisitions_ / ranks_)));
  }

  double io_bytes(const Region& region, double transfers) const {
    const double moved =
        static_cast<double>(region.bytes_sent) + static_cast<double>(region.bytes_received);
    if (moved == 0) return 0;
    const double size = number_bytes(ratio(moved, region.visits));
    return transfers * (2 + 2 * (kHead + kSmall + size + counter_bytes(transfers_ / ranks_)));
  }

  double ranks_;
  double threads_;
  double edge_ = 0;
  double requests_ = 0;
  double tasks_ = 0;
  double acquisitions_ = 0;
  double transfers_ = 0;
  std::vector<double> buffered_calls_;  // By region. They are not in a trace.
};

}  // namespace

std::vector<double> trace_bytes_per_visit(const Analysis& analysis) {
  const SizeModel model(analysis);
  std::vector<double> bytes(analysis.regions.size());
  for (Index i = 1; i < bytes.size(); ++i) {
    bytes[i] = ratio(model.bytes_of(analysis.regions[i], i), analysis.regions[i].visits);
  }
  return bytes;
}

}  // namespace waitscope::analysis
