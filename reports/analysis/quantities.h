#pragma once

#include <span>
#include <string>

#include "reports/analysis/figure.h"

// Numbers as they are written in sentences and tables.
namespace waitscope::analysis {

std::string percent_text(Figure share);       // "12.5%" for 0.125; "-" if it was not measured.
std::string duration_text(double seconds);    // "4.1 s", "32 ms", "1.5 us".
std::string count_text(std::uint64_t count);  // "1,234,567".
std::string bytes_text(double bytes);         // "1.5 MB".
std::string counted(std::uint64_t count, const char* noun);  // "1 rank", "2 ranks".

// "0-3, 7" for rising numbers. A long list ends with how many more there are.
std::string ranges_text(std::span<const std::uint32_t> numbers);
std::string ranks_text(std::span<const std::uint32_t> ranks);  // "rank 3", "ranks 0-3, 7".

}  // namespace waitscope::analysis
