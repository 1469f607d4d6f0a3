#include "support/system/kernel_files.h"

#include <cstdlib>

#include "support/contain.h"
#include "support/file.h"

namespace waitscope {

std::string read_kernel_file(const std::string& path) {
  std::string text;
  contain("reading /proc", [&] { text = read_file(path); });
  return text;
}

std::optional<std::uint64_t> number_after(const std::string& text, std::string_view label) {
  const std::size_t at = text.find(label);
  if (at == text.npos) return std::nullopt;
  return std::strtoull(&text[at + label.size()], nullptr, 10);
}

}  // namespace waitscope
