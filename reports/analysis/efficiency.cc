#include "reports/analysis/efficiency.h"

#include <algorithm>
#include <cmath>

namespace waitscope::analysis {

std::optional<int> Efficiency::score() const {
  if (!parallel) return std::nullopt;
  return static_cast<int>(std::lround(100 * *parallel));
}

bool is_known(TimeClass time_class, const TimeAccount& time, const Measured& measured) {
  if (time[time_class] > 0) return true;
  switch (time_class) {
    case TimeClass::kCompute:
      return true;
    case TimeClass::kMpiWait:
    case TimeClass::kMpiTransfer:
      return measured.mpi || time.mpi_s() > 0;
    case TimeClass::kLock:
      return measured.threads;
    case TimeClass::kIo:
      return measured.io;
    default:
      return measured.openmp;
  }
}

Efficiency efficiency_of(const TimeAccount& time, double least_mpi_share,
                         const Measured& measured) {
  using enum TimeClass;
  const double total_s = time.total_s();
  if (total_s <= 0) return {};
  double remaining_s = total_s;
  const auto take_off = [&](double loss_s, TimeClass time_class) -> Figure {
    const double before_s = remaining_s;
    remaining_s = std::clamp(remaining_s - loss_s, 0.0, before_s);
    if (!is_known(time_class, time, measured)) return std::nullopt;
    return before_s > 0 ? remaining_s / before_s : 1;
  };
  const auto take_class = [&](TimeClass which) { return take_off(time[which], which); };

  Efficiency factors{.parallel = time[kCompute] / total_s};
  const double communication_s = std::min(least_mpi_share * total_s, time.mpi_s());
  factors.mpi_communication = take_off(communication_s, kMpiTransfer);
  factors.mpi_load_balance = take_off(time.mpi_s() - communication_s, kMpiTransfer);
  factors.omp_serial = take_class(kOmpSerial);
  factors.omp_imbalance = take_class(kOmpImbalance);
  factors.omp_overhead = take_class(kOmpOverhead);
  factors.lock = take_class(kLock);
  factors.io = take_class(kIo);
  if (factors.mpi_communication)
    factors.mpi = *factors.mpi_communication * *factors.mpi_load_balance;
  if (measured.openmp) {
    factors.openmp = *factors.omp_serial * *factors.omp_imbalance * *factors.omp_overhead;
  }
  return factors;
}

}  // namespace waitscope::analysis
