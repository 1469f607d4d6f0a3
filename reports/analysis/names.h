#pragma once

#include <string>
#include <string_view>

namespace waitscope::analysis {

// The text with U+FFFD for each invalid byte, control character and change of writing direction,
// so that it is safe on a terminal and in JSON and XML. Tabs and line ends become spaces.
std::string plain_text(std::string_view text);

// A demangled name without its parameters, qualifiers and long template arguments.
std::string short_name(std::string_view name);

// The label of a stored number, which a newer version may have written.
template <typename Labels>
const char* label_of(auto number, const Labels& labels) {
  const auto position = static_cast<std::size_t>(number);
  return position < labels.size() ? labels[position] : "unknown";
}

}  // namespace waitscope::analysis
