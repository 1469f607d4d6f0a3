#include "reports/analysis/quantities.h"

#include <fmt/core.h>

#include <cmath>

namespace waitscope::analysis {
namespace {

// Two or three digits, in the unit that suits them. Each unit is a thousand of the one before.
std::string scaled_text(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  const bool has_decimal = std::abs(value) < 9.95 && unit != units.begin();
  return fmt::format("{:.{}f} {}", value, has_decimal ? 1 : 0, *unit);
}

}  // namespace

std::string percent_text(Figure share) {
  return share ? fmt::format("{:.1f}%", 100 * *share) : "-";
}

std::string duration_text(double seconds) {
  if (seconds == 0) return "0 s";
  if (std::abs(seconds) >= 9.95 && std::abs(seconds) < 99.95)
    return fmt::format("{:.1f} s", seconds);
  return scaled_text(seconds * 1e9, {"ns", "us", "ms", "s"});
}

std::string count_text(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string bytes_text(double bytes) {
  return scaled_text(bytes, {"B", "kB", "MB", "GB", "TB", "PB"});
}

std::string counted(std::uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string ranges_text(std::span<const std::uint32_t> numbers) {
  constexpr int kMostRanges = 6;
  std::string text;
  std::size_t first = 0;
  for (int ranges = 0; first < numbers.size() && ranges < kMostRanges; ++ranges) {
    std::size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", numbers[first]);
    if (last > first) text += fmt::format("-{}", numbers[last]);
    first = last + 1;
  }
  if (first < numbers.size())
    text += fmt::format(" and {} more", count_text(numbers.size() - first));
  return text;
}

std::string ranks_text(std::span<const std::uint32_t> ranks) {
  return (ranks.size() == 1 ? "rank " : "ranks ") + ranges_text(ranks);
}

}  // namespace waitscope::analysis
