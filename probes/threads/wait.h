#pragma once

#include "aggregator/profile/lock_rows.h"
#include "probes/blocking/blocking_visit.h"

namespace waitscope::record {
class Capture;
}

namespace waitscope::probes::threads {

using profile::LockKind;

// A function of libc that may wait.
struct Waiting {
  constexpr Waiting(std::string_view name, LockKind kind)
      : region{kind <= LockKind::kSpinLock ? record::RegionKind::kPthreadLock
                                           : record::RegionKind::kPthreadWait,
               name},
        kind(kind) {}

  record::Region region;
  LockKind kind;
};

// Times a wait of the program's own for as long as it lives. `holder` is a thread id, or 0.
class Wait {
 public:
  Wait(const Waiting& function, record::CallPoint point, const void* lock, pid_t holder = 0);

 private:
  BlockingVisit visit_;
};

void add_waits(record::Capture& capture);

}  // namespace waitscope::probes::threads
