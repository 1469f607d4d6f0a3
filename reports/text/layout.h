#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/analysis/figure.h"

// The pieces that text reports are made of.
namespace waitscope::text {

inline constexpr std::size_t kPageWidth = 100;

// A number of seconds for a column, with no unit; "-" if it was not measured.
std::string seconds_text(analysis::Figure seconds);
std::string percent_text(analysis::Figure share);  // "12.5%" for 0.125.
std::string duration_text(double seconds);         // "4.1 s", "32 ms", "1.5 us".
std::string count_text(std::uint64_t count);       // "1,234,567".
std::string bytes_text(double bytes);              // "1.5 MB".

// A title with a line under it and a blank line above.
std::string heading(std::string_view title);

// Breaks at spaces, into lines of kPageWidth that each end with a newline. The first begins with
// `prefix` and the others are indented as far.
std::string wrapped(std::string_view prefix, std::string_view text);

// Cuts the text, with "...", to at most `width` characters.
std::string clipped(std::string_view text, std::size_t width);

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
