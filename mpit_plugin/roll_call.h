#pragma once

#include <pthread.h>
#include <semaphore.h>

namespace waitscope::mpi {

// Watches over the one step that needs the tool on every rank. MPI cannot give that step up, so if
// it outlasts WAITSCOPE_MERGE_TIMEOUT, the job is ended with a message instead of hanging.
class RollCall {
 public:
  RollCall(int rank, int size);
  RollCall(const RollCall&) = delete;
  ~RollCall();

 private:
  static void* watch(void* self);

  double seconds_;
  sem_t answered_;
  pthread_t watcher_;
  bool is_watched_;
};

}  // namespace waitscope::mpi
