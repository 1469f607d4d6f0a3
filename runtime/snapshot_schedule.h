#pragma once

#include <algorithm>
#include <cstdint>

namespace waitscope::runtime {

// When one rank writes its snapshots: after 1 s, then at doubling gaps up to the longest.
class SnapshotSchedule {
 public:
  static constexpr double kMostPerSecond = 200;

  SnapshotSchedule(double longest_gap_s, std::uint32_t rank, std::uint32_t ranks)
      : least_gap_s_(ranks / kMostPerSecond),
        longest_gap_s_(longest_gap_s),
        gap_s_(std::min(1.0, longest_gap_s)),
        due_s_(gap_s_ + rank / kMostPerSecond) {}

  // In seconds from the start. All ranks have the same gaps, so they stay spread out as they began.
  double due_s() const { return due_s_; }

  // Turns that have passed, as while the job was suspended, are skipped.
  void advance(double now_s) {
    do {
      gap_s_ = std::min(2 * gap_s_, longest_gap_s_);
      due_s_ += std::max(gap_s_, least_gap_s_);
    } while (due_s_ <= now_s);
  }

 private:
  double least_gap_s_;
  double longest_gap_s_;
  double gap_s_;
  double due_s_;
};

}  // namespace waitscope::runtime
