#pragma once

#include "aggregator/profile/openmp_rows.h"
#include "aggregator/record/node.h"

namespace waitscope::ompt {

using record::Detail;
using record::Region;
using record::RegionKind;
namespace names = profile::openmp;

// Each enum indexes the cells of the details that follow it.
enum TeamCell { kForks, kLargestTeam, kTasksCreated };
inline constexpr Detail kTeamDetails[] = {
    {names::kForks},
    {.name = names::kLargestTeam, .combine = profile::Combine::kMost},
    {names::kTasksCreated}};

enum LoopCell { kIterations, kChunks, kFirstSchedule };
inline constexpr Detail kLoopDetails[] = {
    {names::kIterations},
    {names::kChunks},
    {.name = names::kSchedule, .length = names::kScheduleNames.size()}};

enum LockCell { kHoldTime, kContended };
inline constexpr Detail kLockDetails[] = {{names::kHoldTime, profile::Unit::kNanoseconds},
                                          {names::kContended}};

enum TaskCell { kSuspensions = names::kTaskSizeCount };
inline constexpr Detail kTaskDetails[] = {
    {.name = names::kTaskSizes, .length = names::kTaskSizeCount}, {names::kSuspensions}};

inline constexpr Region kParallel{RegionKind::kOmpParallel, names::kParallel, kTeamDetails};
inline constexpr Region kTeams{RegionKind::kOmpParallel, "omp teams", kTeamDetails};
inline constexpr Region kRuntime{RegionKind::kOmpOverhead, names::kRuntime};

inline constexpr Region kLoop{RegionKind::kOmpWork, names::kLoop, kLoopDetails};
inline constexpr Region kSections{RegionKind::kOmpWork, "omp sections", kLoopDetails};
inline constexpr Region kDistribute{RegionKind::kOmpWork, "omp distribute", kLoopDetails};
inline constexpr Region kTaskloop{RegionKind::kOmpWork, "omp taskloop", kLoopDetails};
inline constexpr Region kSingle{RegionKind::kOmpWork, "omp single"};
inline constexpr Region kWorkshare{RegionKind::kOmpWork, "omp workshare"};
inline constexpr Region kScope{RegionKind::kOmpWork, "omp scope"};
inline constexpr Region kMasked{RegionKind::kOmpWork, "omp masked"};

inline constexpr Region kTask{RegionKind::kOmpTask, names::kTask, kTaskDetails};

inline constexpr Region kBarrier{RegionKind::kOmpBarrier, names::kBarrier};
inline constexpr Region kTaskwait{RegionKind::kOmpBarrier, "omp taskwait"};
inline constexpr Region kTaskgroup{RegionKind::kOmpBarrier, "omp taskgroup"};

inline constexpr Region kCritical{RegionKind::kOmpLock, "omp critical", kLockDetails};
inline constexpr Region kOrdered{RegionKind::kOmpLock, "omp ordered", kLockDetails};
inline constexpr Region kAtomic{RegionKind::kOmpLock, "omp atomic", kLockDetails};
inline constexpr Region kLock{RegionKind::kOmpLock, "omp lock", kLockDetails};
inline constexpr Region kTestLock{RegionKind::kOmpLock, "omp test lock", kLockDetails};
inline constexpr Region kLockWait{RegionKind::kOmpLockWait, names::kLockWait};

}  // namespace waitscope::ompt
