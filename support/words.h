#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace waitscope {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

// The trimmed, non-empty pieces between any of the separators.
std::vector<std::string> split(std::string_view text, std::string_view separators);

// As one word of a command that the user may paste into a shell.
std::string path_for_shell(std::string_view path);

// The choice with the fewest edits from `word`, letter case aside.
std::string_view nearest_spelling(std::string_view word, std::span<const std::string_view> choices);

}  // namespace waitscope
