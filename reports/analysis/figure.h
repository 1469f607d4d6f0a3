#pragma once

#include <cstdint>
#include <optional>

// The vocabulary of the analysis. Times are thread-seconds unless they are called wall time.
namespace waitscope::analysis {

// A position in one of the analysis's vectors.
using Index = std::uint32_t;
inline constexpr Index kNone = 0xffffffff;

// Empty where nothing was measured.
using Figure = std::optional<double>;

constexpr double seconds(std::uint64_t nanoseconds) {
  return static_cast<double>(nanoseconds) * 1e-9;
}

constexpr double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

// How a figure varies over the profile's ranks. A rank that lacks it counts as 0.
struct Spread {
  double least = 0;
  double mean = 0;
  double most = 0;
  std::uint32_t most_rank = 0;
};

// Builds a Spread from the ranks that have the figure, each given once.
class SpreadMeter {
 public:
  void add(std::uint32_t rank, double value) {
    if (count_ == 0 || value < spread_.least) spread_.least = value;
    if (count_ == 0 || value > spread_.most) {
      spread_.most = value;
      spread_.most_rank = rank;
    }
    sum_ += value;
    ++count_;
  }

  Spread over(std::uint64_t ranks) const {
    return {count_ < ranks ? 0 : spread_.least, ratio(sum_, static_cast<double>(ranks)),
            spread_.most, spread_.most_rank};
  }

 private:
  Spread spread_;
  double sum_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace waitscope::analysis
