#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "aggregator/profile/tables.h"
#include "aggregator/record/trace_buffer.h"
#include "aggregator/trace/clock_line.h"
#include "aggregator/trace/handover.h"
#include "aggregator/trace/spill_file.h"

namespace waitscope::trace {

// One process's trace until the end of the run: its threads' buffers, and what they have spilled.
class Recording {
 public:
  explicit Recording(std::function<std::string()> spill_directory);

  // Any thread may call these two.
  void spill(record::TraceBuffer& buffer) noexcept;
  void note_pause(bool is_paused) noexcept;

  // Later events are left out. Threads may still be running.
  void stop();
  // After stop(). Gives the path of the tables of handover.h. The primary thread's visits last
  // until `all_arrived`.
  std::string hand_over(const std::string& directory, std::uint32_t rank, const ClockLine& line,
                        Ticks all_arrived);
  // Frees the disk, and makes every buffer end when it is full.
  void discard() noexcept;

  std::atomic<std::uint32_t> ranks{1};
  // After stop().
  std::string why_cut;
  Ticks longest_flushing = 0;  // Of one thread, in all.

 private:
  void keep_rest(const record::TraceBuffer& buffer);

  const std::function<std::string()> spill_directory_;
  const pid_t process_;
  std::mutex pause_mutex_;
  record::TraceBuffer pauses_{record::notes::kPauseStream};

  std::mutex mutex_;  // Guards the rest.
  bool takes_more_ = true;
  std::optional<SpillFile> spill_;
  Descriptor rests_;
  Descriptor tables_;
  std::vector<StreamRow> streams_;
  std::vector<NodeCodeRow> nodes_;
};

}  // namespace waitscope::trace
