#pragma once

#include "aggregator/profile/row.h"

// Each rank's own tables. Times leave out pauses, and instants count from the tool's start in the
// rank's process.
namespace waitscope::profile {

struct RankRow {
  std::string host;
  std::uint32_t pid;
  std::uint64_t start_unix_ns;
  std::uint64_t account_begin_ns;   // The end of MPI_Init; 0 without MPI.
  std::uint64_t account_end_ns;     // On reaching MPI_Finalize, at exit, or at the snapshot.
  std::uint64_t account_paused_ns;  // Wall time in pauses between those two.
  std::uint64_t capture_unix_ns;
  bool finished;
  bool ends_paused;
  std::uint32_t capacity;  // The peak number of concurrent OpenMP threads, or 1.
  std::uint64_t peak_resident_bytes;
  std::uint64_t tool_bytes;  // Held by the records.
  WAITSCOPE_TABLE(RankRow, "rank", LEAST(host), LEAST(pid), LEAST(start_unix_ns),
                  LEAST(account_begin_ns), LEAST(account_end_ns), LEAST(account_paused_ns),
                  LEAST(capture_unix_ns), LEAST(finished), LEAST(ends_paused), LEAST(capacity),
                  LEAST(peak_resident_bytes), LEAST(tool_bytes));
};

enum class ThreadRole : std::uint8_t {
  kPrimary = 0,
  kOpenMpWorker = 1,  // Idle whenever it is in no region.
  kProgram = 2,       // One of the program's own pthreads, or TBB's.
};

struct ThreadRow {
  std::uint32_t thread;  // In order of appearance; the primary thread is 0.
  ThreadRole role;
  std::uint32_t system_id;
  std::uint64_t lives;  // Above 1 where later threads took over the records of ended ones.
  std::uint64_t begin_ns;
  std::uint64_t end_ns;
  std::uint64_t cpu_ns;          // Pauses included.
  std::uint64_t startup_cpu_ns;  // The part before the account began.
  WAITSCOPE_TABLE(ThreadRow, "threads", KEY(thread), LEAST(role), LEAST(system_id), SUM(lives),
                  LEAST(begin_ns), MOST(end_ns), SUM(cpu_ns), SUM(startup_cpu_ns));
};

// A thread's self times add up to its life. A node's whole time is the sum of the self times in
// its subtree, which stays right under recursion.
struct MeasureRow {
  std::uint32_t thread;
  Id node;
  std::uint64_t visits;
  std::uint64_t self_ns;
  std::uint64_t startup_self_ns;  // The part of self_ns before the account began.
  std::uint64_t least_ns;         // Of one visit, with what is nested in it.
  std::uint64_t most_ns;
  std::uint64_t bytes_sent;      // Or written.
  std::uint64_t bytes_received;  // Or read.
  WAITSCOPE_TABLE(MeasureRow, "measures", KEY(thread), KEY(node), SUM(visits), SUM(self_ns),
                  SUM(startup_self_ns), LEAST(least_ns), MOST(most_ns), SUM(bytes_sent),
                  SUM(bytes_received));
};

// A further figure of a node, such as a loop's iterations or a histogram's bucket. Zeros are
// absent.
struct DetailRow {
  std::uint32_t thread;
  Id node;
  Id metric;  // id_of(its name).
  std::uint32_t index;
  std::uint64_t value;
  WAITSCOPE_TABLE(DetailRow, "details", KEY(thread), KEY(node), KEY(metric), KEY(index),
                  SUM(value));
};

// A region that a thread was in when the figures were taken. Its time so far is in the measures.
struct OpenVisitRow {
  std::uint32_t thread;
  std::uint32_t depth;
  Id node;
  std::uint64_t open_ns;
  WAITSCOPE_TABLE(OpenVisitRow, "open_visits", KEY(thread), KEY(depth), LEAST(node),
                  LEAST(open_ns));
};

// What a thread did from begin_ns for width_ns, by Activity. Time outside its life is in none.
struct TimelineRow {
  std::uint32_t thread;
  std::uint64_t begin_ns;
  std::uint64_t width_ns;
  std::uint64_t compute_ns;
  std::uint64_t mpi_ns;
  std::uint64_t omp_wait_ns;
  std::uint64_t omp_overhead_ns;
  std::uint64_t lock_ns;
  std::uint64_t io_ns;
  std::uint64_t idle_ns;
  WAITSCOPE_TABLE(TimelineRow, "timeline", KEY(thread), KEY(begin_ns), MOST(width_ns),
                  SUM(compute_ns), SUM(mpi_ns), SUM(omp_wait_ns), SUM(omp_overhead_ns),
                  SUM(lock_ns), SUM(io_ns), SUM(idle_ns));
};

}  // namespace waitscope::profile
