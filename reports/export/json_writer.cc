#include "reports/export/json_writer.h"

#include <charconv>
#include <cmath>

namespace waitscope::exports {

void JsonWriter::value(std::string_view text) {
  literal("\"");
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ') {
      text_ += code < 16 ? "\\u000" : "\\u001";
      text_ += "0123456789abcdef"[code % 16];
      continue;
    }
    if (letter == '"' || letter == '\\') text_ += '\\';
    text_ += letter;
  }
  text_ += '"';
}

void JsonWriter::value(double number) {
  if (!std::isfinite(number)) return value(std::nullopt);
  // Enough for nanoseconds and for whole counts, without the noise of rounding.
  const int digits = number == std::floor(number) ? 17 : 12;
  char room[32];
  const auto end =
      std::to_chars(room, room + sizeof room, number, std::chars_format::general, digits).ptr;
  literal({room, end});
}

void JsonWriter::value(float number) {
  if (!std::isfinite(number)) return value(std::nullopt);
  char room[32];
  literal({room, std::to_chars(room, room + sizeof room, number).ptr});
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  follows_key_ = true;
  return *this;
}

void JsonWriter::text_field(std::string_view name, std::string_view text) {
  text.empty() ? field(name, std::nullopt) : field(name, text);
}

void JsonWriter::literal(std::string_view text) {
  separate();
  text_ += text;
}

void JsonWriter::open(char bracket) {
  separate();
  text_ += bracket;
  ++depth_;
  is_first_ = true;
}

void JsonWriter::close(char bracket) {
  text_ += bracket;
  --depth_;
  is_first_ = false;
}

// The outer two levels get a line for each item, which keeps the text fit for grep and diff.
void JsonWriter::separate() {
  if (!follows_key_) {
    if (!is_first_) text_ += ',';
    if (depth_ == 1 || depth_ == 2) text_.append(depth_ == 1 ? "\n " : "\n  ");
  }
  is_first_ = follows_key_ = false;
}

}  // namespace waitscope::exports
