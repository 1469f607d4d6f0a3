#include "reports/analysis/names.h"

#include <cctype>

namespace waitscope::analysis {
namespace {

constexpr std::size_t kLongestKeptArguments = 24;

bool is_printable(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return code >= first && code <= last;
  };
  return !(code < 0x20 || within(0x7f, 0x9f) || within(0x2028, 0x202e) || within(0x2066, 0x2069) ||
           within(0xd800, 0xdfff) || within(0xfffe, 0xffff) || code > 0x10ffff);
}

// The length of the printable character that begins the text, or 0.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return is_printable(lead) ? 1 : 0;
  const std::size_t length = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || length == 0 || length > text.size()) return 0;
  char32_t code = lead & (0x7f >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr char32_t kLeastCode[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= kLeastCode[length] && is_printable(code) ? length : 0;
}

// The length of the bracketed group that begins the text; all of it if the group never closes.
std::size_t group_length(std::string_view text, char closing) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == text[0]) ++depth;
    if (text[i] == closing && --depth == 0) return i + 1;
  }
  return text.size();
}

// The length of an operator's name, whose brackets are no group, or 0.
std::size_t operator_length(std::string_view text) {
  constexpr std::string_view kWord = "operator";
  if (!text.starts_with(kWord)) return 0;
  for (const std::string_view sign :
       {"()", "[]", " new[]", " delete[]", "<=>", "<<", ">>", "->", "<", ">"}) {
    if (text.substr(kWord.size()).starts_with(sign)) return kWord.size() + sign.size();
  }
  return 0;
}

std::size_t noise_length(std::string_view text) {
  for (const std::string_view noise : {"(anonymous namespace)::", "__cxx11::", "__1::"}) {
    if (text.starts_with(noise)) return noise.size();
  }
  if (text.starts_with("[abi:")) return group_length(text, ']');
  if (text.starts_with(" [clone ")) return text.size();
  if (text[0] != '(') return 0;
  const std::size_t length = group_length(text, ')');
  const std::size_t next = text.find_first_of(":#}>", length);
  const bool has_qualifiers = text.substr(length).starts_with(' ');
  return has_qualifiers ? std::min(next, text.size()) : length;
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (length != 0) {
      plain += text.substr(0, length);
    } else {
      plain += std::isspace(static_cast<unsigned char>(text[0])) != 0 ? " " : "\xef\xbf\xbd";
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return plain;
}

std::string short_name(std::string_view name) {
  std::string kept;
  for (std::string_view rest = name; !rest.empty();) {
    std::size_t length = operator_length(rest);
    if (length != 0) {
      kept += rest.substr(0, length);
    } else if (rest[0] == '<') {
      length = group_length(rest, '>');
      kept += length <= kLongestKeptArguments ? rest.substr(0, length) : "<...>";
    } else if (length = noise_length(rest); length == 0) {
      kept += rest[0];
      length = 1;
    }
    rest.remove_prefix(length);
  }
  return kept.empty() ? std::string(name) : kept;
}

}  // namespace waitscope::analysis
