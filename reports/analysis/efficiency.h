#pragma once

#include <array>

#include "reports/analysis/figure.h"
#include "reports/analysis/run_facts.h"
#include "reports/analysis/time_account.h"

namespace waitscope::analysis {

// The POP model, each factor from 0 to 1. The seven leaves multiply to `parallel`.
struct Efficiency {
  Figure parallel;
  Figure mpi;
  Figure mpi_communication;
  Figure mpi_load_balance;
  Figure openmp;
  Figure omp_serial;
  Figure omp_imbalance;
  Figure omp_overhead;
  Figure lock;
  Figure io;

  // 100 times `parallel`, rounded.
  std::optional<int> score() const;
};

struct FactorName {
  Figure Efficiency::* factor;
  int depth;        // In the tree of factors, which this list walks in preorder.
  const char* key;  // As in the JSON.
  const char* label;
  const char* meaning;
};

inline constexpr std::array<FactorName, 10> kFactors = {{
    {&Efficiency::parallel, 0, "parallel", "Parallel efficiency", "the share spent computing"},
    {&Efficiency::mpi, 1, "mpi", "MPI", "the share outside MPI"},
    {&Efficiency::mpi_communication, 2, "mpi_communication", "Communication",
     "lowered by MPI time that even the busiest rank spends"},
    {&Efficiency::mpi_load_balance, 2, "mpi_load_balance", "Load balance",
     "lowered by ranks that have less to do than the busiest"},
    {&Efficiency::openmp, 1, "openmp", "OpenMP", "what OpenMP leaves of the rest"},
    {&Efficiency::omp_serial, 2, "omp_serial", "Serial code",
     "lowered by threads that no parallel region uses"},
    {&Efficiency::omp_imbalance, 2, "omp_imbalance", "Load balance",
     "lowered by threads that wait at barriers"},
    {&Efficiency::omp_overhead, 2, "omp_overhead", "Overhead",
     "lowered by starting and joining teams and tasks"},
    {&Efficiency::lock, 1, "lock", "Locks", "lowered by waiting for locks and other threads"},
    {&Efficiency::io, 1, "io", "I/O", "lowered by reading and writing"},
}};

// False for a class whose zero would only mean that nothing looked.
bool is_known(TimeClass time_class, const TimeAccount& time, const Measured& measured);

// `least_mpi_share` is the smallest share of its own account that any rank spent in MPI.
Efficiency efficiency_of(const TimeAccount& time, double least_mpi_share, const Measured& measured);

}  // namespace waitscope::analysis
