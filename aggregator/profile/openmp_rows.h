#pragma once

#include <array>
#include <cstdint>

// OpenMP has no tables of its own: its figures are the nodes' measures and details.
//
//   omp parallel, omp teams   kOmpParallel. One visit on each thread, from the fork to the join.
//     omp runtime             kOmpOverhead. Starting and ending the team. It has no visits.
//     omp for, omp single...  kOmpWork. A construct's closing barrier is its next sibling.
//     omp barrier             kOmpBarrier. Its self time is waiting. With no frame, it is the
//                             region's closing barrier.
//       omp runtime           From the last thread's arrival on, and fetching tasks.
//     omp task                kOmpTask, at the site that created it. One visit for each task.
//       omp taskwait          kOmpBarrier, as is omp taskgroup, the wait at a group's end.
//     omp critical            kOmpLock, as are omp ordered and omp atomic: wait and hold.
//       omp lock wait         kOmpLockWait.
//     omp lock                kOmpLock, as is omp test lock. Locks need not nest, so a visit is
//       omp lock wait         only the wait, and holding is in kHoldTime alone.
//
// Creating tasks, handing out chunks and ending a team of one are not timed, so they lie in the
// self time of the region around them. Samples taken inside the runtime tell their share.
namespace waitscope::profile::openmp {

inline constexpr const char* kParallel = "omp parallel";
inline constexpr const char* kLoop = "omp for";
inline constexpr const char* kBarrier = "omp barrier";
inline constexpr const char* kTask = "omp task";
inline constexpr const char* kRuntime = "omp runtime";
inline constexpr const char* kLockWait = "omp lock wait";

// The names of details follow. Those marked "once" are kept by the team's first thread alone, so
// their sum over threads is the true total.

// Of omp parallel.
inline constexpr const char* kForks = "forks";                 // Once: how often the region ran.
inline constexpr const char* kLargestTeam = "largest team";    // Combined by kMost.
inline constexpr const char* kTasksCreated = "tasks created";  // By this thread.

// Of omp for; kIterations also of sections, distribute and taskloop.
inline constexpr const char* kIterations = "iterations";  // Once.
inline constexpr const char* kSchedule = "schedule";      // Once: runs, indexed as kScheduleNames.
inline constexpr const char* kChunks = "chunks";          // That this thread asked the runtime for.
inline constexpr std::array kScheduleNames = {"static", "dynamic", "guided", "other"};

// Of omp task: tasks by their own time, without waits and the tasks that ran inside them. Index i
// holds those of at least 2^i and under 2^(i+1) nanoseconds. The first in use has no lower
// end, and the last no upper end.
inline constexpr const char* kTaskSizes = "task sizes";
inline constexpr std::uint32_t kFirstTaskSize = 6;
inline constexpr std::uint32_t kTaskSizeCount = 36;
inline constexpr const char* kSuspensions = "suspensions";  // Pieces that were not a task's last.

// Of every kOmpLock.
inline constexpr const char* kHoldTime = "hold time";
inline constexpr const char* kContended = "contended";  // Visits that waited over 250 ns or failed.

}  // namespace waitscope::profile::openmp
