#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace waitscope {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

// The trimmed, non-empty pieces between any of the separators.
std::vector<std::string> split(std::string_view text, std::string_view separators);

// Rising numbers as "0-3, 7, 9", with the count of those past the first eight ranges.
std::string number_ranges(const std::vector<std::uint32_t>& numbers);

// The choice with the fewest edits from `word`, letter case aside.
std::string_view nearest_spelling(std::string_view word, std::span<const std::string_view> choices);

}  // namespace waitscope
