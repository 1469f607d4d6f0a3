#include "aggregator/trace/otf2/allowance.h"

#include <algorithm>
#include <filesystem>

namespace waitscope::trace::otf2 {
namespace {

constexpr std::uint64_t kReserveBytes = 1 << 20;
constexpr std::uint64_t kMostBytesPerWord = 20;
constexpr std::uint64_t kBytesHeldPerFile = (4 << 20) + (256 << 10);  // By OTF2, before it writes.
constexpr std::uint64_t kLeastStep = 1 << 10;
constexpr std::uint64_t kMostStep = 1 << 20;

}  // namespace

Allowance::Allowance(std::string directory, std::uint32_t ranks, std::size_t threads,
                     std::uint64_t most_words)
    : directory_(std::move(directory)), ranks_(ranks), threads_(threads), most_words_(most_words) {}

// The other ranks are taken to be as far as this one.
bool Allowance::grant_more() {
  if (has_run_out_) return false;
  const std::uint64_t step = std::clamp(used_ / 2, kLeastStep, kMostStep);
  const std::uint64_t unwritten = std::min(used_ * kMostBytesPerWord, threads_ * kBytesHeldPerFile);
  const std::filesystem::space_info disk = std::filesystem::space(directory_);
  const bool is_full =
      disk.capacity != 0 &&
      disk.available < kReserveBytes + ranks_ * (unwritten + step * kMostBytesPerWord);
  has_run_out_ = is_full || used_ >= most_words_;
  if (!has_run_out_) granted_ = std::min(used_ + step, most_words_);
  return !has_run_out_;
}

}  // namespace waitscope::trace::otf2
