#pragma once

#include "reports/trace/replay/threads.h"

namespace waitscope::trace {

// Chooses the order of events. Ranks take turns by time where their MPI calls depend on each other.
// One whose call needs something that has not been replayed has a clock that is behind, and is put
// off until it has.
class Replayer {
 public:
  Replayer(const Archive& archive, const ReplayOptions& options);

  void run(const char* activity);
  ReplayResult result();
  const Stage& stage() const { return stage_; }

 private:
  void schedule(std::uint32_t rank, std::uint32_t thread);
  void run_rank(std::uint32_t rank);

  Stage stage_;
  Threads threads_;
  std::vector<Agenda> thread_agendas_;  // By rank.
  std::vector<bool> is_put_off_;
};

}  // namespace waitscope::trace
