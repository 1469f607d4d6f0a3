#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "aggregator/profile/region_kind.h"

namespace waitscope::analysis {

enum class TimeClass : std::uint8_t {
  kCompute,
  kMpiWait,
  kMpiTransfer,
  kOmpSerial,
  kOmpImbalance,
  kOmpOverhead,
  kLock,
  kIo,
};

struct TimeClassName {
  TimeClass time_class;
  const char* key;  // As in the JSON.
  const char* label;
};

inline constexpr std::array<TimeClassName, 8> kTimeClasses = {{
    {TimeClass::kCompute, "compute_s", "Compute"},
    {TimeClass::kMpiWait, "mpi_wait_s", "MPI waiting"},
    {TimeClass::kMpiTransfer, "mpi_transfer_s", "MPI transfer"},
    {TimeClass::kOmpSerial, "omp_serial_s", "OpenMP serial"},
    {TimeClass::kOmpImbalance, "omp_imbalance_s", "OpenMP imbalance"},
    {TimeClass::kOmpOverhead, "omp_overhead_s", "OpenMP overhead"},
    {TimeClass::kLock, "lock_s", "Locks and joins"},
    {TimeClass::kIo, "io_s", "I/O"},
}};

// The class of a region's self time. An MPI call's waiting is still to be taken out of it.
constexpr TimeClass time_class_of(profile::RegionKind kind) {
  using enum TimeClass;
  constexpr std::array<TimeClass, profile::kActivityCount> kByActivity = {
      kCompute, kMpiTransfer, kOmpImbalance, kOmpOverhead, kLock, kIo, kOmpSerial};
  return kByActivity[static_cast<std::size_t>(activity_of(kind))];
}

// Every second of capacity, in exactly one class.
struct TimeAccount {
  std::array<double, kTimeClasses.size()> classes{};

  double& operator[](TimeClass which) { return classes[static_cast<std::size_t>(which)]; }
  double operator[](TimeClass which) const { return classes[static_cast<std::size_t>(which)]; }
  double mpi_s() const { return (*this)[TimeClass::kMpiWait] + (*this)[TimeClass::kMpiTransfer]; }

  double total_s() const {
    double total = 0;
    for (const double part : classes) total += part;
    return total;
  }

  TimeAccount& operator+=(const TimeAccount& other) {
    for (std::size_t i = 0; i < classes.size(); ++i) classes[i] += other.classes[i];
    return *this;
  }
};

}  // namespace waitscope::analysis
