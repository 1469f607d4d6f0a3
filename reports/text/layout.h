#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/analysis/quantities.h"

// The pieces that text reports are made of.
namespace waitscope::text {

using analysis::bytes_text;
using analysis::count_text;
using analysis::duration_text;
using analysis::percent_text;

inline constexpr std::size_t kPageWidth = 100;

// A number of seconds for a column, with no unit; "-" if it was not measured.
std::string seconds_text(analysis::Figure seconds);

// A title with a line under it and a blank line above.
std::string heading(std::string_view title);

// Breaks at spaces, into lines of kPageWidth that each end with a newline. The first begins with
// `prefix` and the others are indented as far.
std::string wrapped(std::string_view prefix, std::string_view text);

// Cuts the text, with "...", to at most `width` characters.
std::string clipped(std::string_view text, std::size_t width);

// "    ... and 12 more\n", or nothing if all were shown.
std::string rest_note(std::size_t shown, std::size_t all);

// Aligned columns. A title that begins with '<' is that of a column aligned left; the others are
// aligned right. A column whose cells are all empty is left out.
class Table {
 public:
  explicit Table(std::vector<std::string> titles);

  void add(std::vector<std::string> cells);
  bool empty() const { return rows_.size() == 1; }
  std::string text() const;

 private:
  std::vector<bool> is_left_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace waitscope::text
