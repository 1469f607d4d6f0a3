#include "support/symbols/readable.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <memory>

namespace waitscope::symbols {
namespace {

std::size_t find_any(std::string_view name, std::initializer_list<std::string_view> marks) {
  std::size_t first = name.npos;
  for (const std::string_view mark : marks) first = std::min(first, name.find(mark));
  return first;
}

std::size_t find_openmp_mark(std::string_view name) {
  return find_any(name, {"._omp_", ".omp_", ".omp.", "..omp_"});
}

// Only a template's name has one. It ends at the last space outside all brackets.
std::string_view without_return_type(std::string_view name) {
  std::size_t begin = 0;
  int parentheses = 0;
  int brackets = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i);
    if (parentheses == 0 && brackets == 0) {
      const bool starts_word = i == begin || name[i - 1] == ':';
      if (starts_word && rest.starts_with("operator")) break;
      if (rest[0] == '(' && !starts_word) break;
      if (rest[0] == ' ') begin = i + 1;
    }
    parentheses += (rest[0] == '(') - (rest[0] == ')');
    if (parentheses > 0) continue;
    brackets += (rest[0] == '<' || rest[0] == '{') - (rest[0] == '>' || rest[0] == '}');
  }
  return name.substr(begin);
}

std::string demangled(std::string_view name) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(std::string(name).c_str(), nullptr, nullptr, nullptr), std::free);
  if (text == nullptr) return std::string(name);
  const bool is_special = name.starts_with("_ZT") || name.starts_with("_ZG");
  return std::string(is_special ? text.get() : without_return_type(text.get()));
}

}  // namespace

bool is_openmp_body(std::string_view linkage_name) {
  return find_openmp_mark(linkage_name) != linkage_name.npos;
}

std::string_view without_suffixes(std::string_view linkage_name) {
  std::size_t end =
      find_any(linkage_name, {"@", ".cold", ".part.", ".isra.", ".constprop.", ".lto_priv.",
                              ".localalias", ".llvm.", ".__uniq.", ".specialized.", ".simdclone."});
  linkage_name = linkage_name.substr(0, end);
  // Nested functions and Fortran's internal procedures are numbered.
  end = linkage_name.find_last_not_of("0123456789");
  const bool is_numbered = end != linkage_name.npos && linkage_name[end] == '.';
  return is_numbered && !is_openmp_body(linkage_name) ? linkage_name.substr(0, end) : linkage_name;
}

std::string readable_name(std::string_view linkage_name) {
  const std::string_view name =
      without_suffixes(linkage_name.substr(0, find_openmp_mark(linkage_name)));
  if (name.empty() && is_openmp_body(linkage_name)) return std::string(kUnknownHolder);
  if (name.starts_with("_Z")) return demangled(name.substr(0, name.find('.')));
  if (const std::size_t mark = name.find("_MOD_", 2); name.starts_with("__") && mark != name.npos) {
    return std::string(name.substr(2, mark - 2)).append("::").append(name.substr(mark + 5));
  }
  return std::string(name);
}

}  // namespace waitscope::symbols
