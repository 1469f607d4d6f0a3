#pragma once

#include <cstddef>
#include <cstdint>

namespace waitscope::profile {

// What a region is. The numbers are stored in profiles.
enum class RegionKind : std::uint8_t {
  kThread = 0,    // The root of a thread's tree: its life outside every other region.
  kUser = 1,      // Marked by the program.
  kFunction = 2,  // Built with -finstrument-functions; its frame is the function itself.

  kMpiLocal = 10,       // Needs no other rank: MPI_Comm_rank, MPI_Type_commit.
  kMpiLifecycle = 11,   // MPI_Init and MPI_Finalize, which lie outside the time account.
  kMpiSend = 12,        // Blocking.
  kMpiReceive = 13,     // Blocking; also probes and MPI_Sendrecv.
  kMpiPost = 14,        // Starts an operation that another call completes.
  kMpiWait = 15,        // MPI_Wait and its kin.
  kMpiPoll = 16,        // MPI_Test, MPI_Iprobe and their kin.
  kMpiCollective = 17,  // Blocking; also collective set-up such as MPI_Comm_split.
  kMpiOneSided = 18,
  kMpiOneSidedSync = 19,
  kMpiIo = 20,

  kOmpParallel = 30,  // On every thread of the team, from the fork to the join.
  kOmpWork = 31,      // A loop, sections, single, masked, taskgroup and the like.
  kOmpTask = 32,      // Under its parallel region, not under whatever ran or created it.
  kOmpBarrier = 33,   // Waiting at a barrier, taskwait or a taskgroup's end; tasks run there aside.
  kOmpLock = 34,      // A critical or ordered section or a lock. Its self time is the program's.
  kOmpLockWait = 35,  // The wait to get a kOmpLock: a child of it, shown as its waiting time.
  kOmpOverhead = 36,  // The runtime's own work for its parent, such as waking and joining a team.

  kIo = 40,
  kPthreadLock = 50,  // Waiting for a mutex or another lock.
  kPthreadWait = 51,  // Waiting at a condition variable, barrier or join.
};

// What a thread is doing during a region's self time.
enum class Activity : std::uint8_t { kCompute, kMpi, kOmpWait, kOmpOverhead, kLock, kIo, kIdle };
inline constexpr std::size_t kActivityCount = 7;

constexpr bool is_mpi(RegionKind kind) {
  return kind >= RegionKind::kMpiLocal && kind <= RegionKind::kMpiIo;
}

constexpr bool is_openmp(RegionKind kind) {
  return kind >= RegionKind::kOmpParallel && kind <= RegionKind::kOmpOverhead;
}

// Whether a thread may be held in it until another thread or rank arrives.
constexpr bool synchronises(RegionKind kind) {
  using enum RegionKind;
  return kind == kMpiSend || kind == kMpiReceive || kind == kMpiWait || kind == kMpiCollective ||
         kind == kMpiOneSidedSync || kind == kOmpBarrier;
}

constexpr Activity activity_of(RegionKind kind) {
  using enum RegionKind;
  if (kind == kIo || kind == kMpiIo) return Activity::kIo;
  if (is_mpi(kind)) return Activity::kMpi;
  if (kind == kOmpBarrier) return Activity::kOmpWait;
  if (kind == kOmpOverhead) return Activity::kOmpOverhead;
  if (kind == kOmpLockWait || kind == kPthreadLock || kind == kPthreadWait) return Activity::kLock;
  return Activity::kCompute;
}

}  // namespace waitscope::profile
