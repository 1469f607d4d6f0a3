#include "support/words.h"

#include <algorithm>
#include <numeric>

namespace waitscope {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  // Not std::tolower, which follows the program's locale.
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    const std::string_view piece = trimmed(text.substr(begin, end - begin));
    if (!piece.empty()) pieces.emplace_back(piece);
    begin = end + 1;
  }
  return pieces;
}

std::string path_for_shell(std::string_view path) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz0123456789_-+./:@%,";
  std::string word = path.starts_with('-') ? "./" : "";
  if (lower_case(path).find_first_not_of(kPlain) == std::string::npos) return word.append(path);
  word += '\'';
  for (const char letter : path) {
    word += letter;
    if (letter == '\'') word += "\\''";
  }
  return word + '\'';
}

std::string_view nearest_spelling(std::string_view word,
                                  std::span<const std::string_view> choices) {
  const std::string lower = lower_case(word);
  return *std::ranges::min_element(choices, {}, [&](std::string_view choice) {
    return edit_distance(lower, lower_case(choice));
  });
}

}  // namespace waitscope
