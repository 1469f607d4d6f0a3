#include "reports/text/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/words.h"

namespace waitscope::text {
namespace {

bool begins_character(char byte) { return (byte & 0xc0) != 0x80; }

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, begins_character);
}

}  // namespace

std::string seconds_text(analysis::Figure seconds) {
  return seconds ? fmt::format("{:.3f}", *seconds) : "-";
}

std::string heading(std::string_view title) {
  return fmt::format("\n{}\n{}\n", title, std::string(width_of(title), '-'));
}

std::string wrapped(std::string_view prefix, std::string_view text) {
  const std::size_t indent = width_of(prefix);
  std::string lines(prefix);
  std::size_t column = indent;
  for (const std::string& word : split(text, " ")) {
    if (column > indent && column + 1 + width_of(word) > kPageWidth) {
      lines.append("\n").append(indent, ' ');
      column = indent;
    } else if (column > indent) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += width_of(word);
  }
  return lines + '\n';
}

std::string clipped(std::string_view text, std::size_t width) {
  if (width_of(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (std::size_t kept = 0; !begins_character(text[end]) || kept + 3 < width; ++end) {
    if (begins_character(text[end])) ++kept;
  }
  return std::string(text.substr(0, end)) + "...";
}

std::string rest_note(std::size_t shown, std::size_t all) {
  return all <= shown ? "" : fmt::format("  ... and {} more\n", count_text(all - shown));
}

Table::Table(std::vector<std::string> titles) {
  for (std::string& title : titles) {
    is_left_.push_back(title.starts_with('<'));
    if (is_left_.back()) title.erase(0, 1);
  }
  rows_.push_back(std::move(titles));
}

void Table::add(std::vector<std::string> cells) {
  cells.resize(is_left_.size());
  rows_.push_back(std::move(cells));
}

std::string Table::text() const {
  std::vector<std::size_t> widths(is_left_.size());
  for (std::size_t column = 0; column < widths.size(); ++column) {
    for (std::size_t row = 1; row < rows_.size(); ++row) {
      widths[column] = std::max(widths[column], width_of(rows_[row][column]));
    }
    if (widths[column] > 0) widths[column] = std::max(widths[column], width_of(rows_[0][column]));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (widths[column] == 0) continue;
      const std::string padding(widths[column] - width_of(row[column]), ' ');
      line += "  " + (is_left_[column] ? row[column] + padding : padding + row[column]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) text += line + '\n';
  }
  return text;
}

}  // namespace waitscope::text
