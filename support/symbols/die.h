#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdint>
#include <string_view>

// Small conveniences for DWARF's debugging information entries.
namespace waitscope::symbols {

// Attributes are also looked for in the entry's origin and declaration. Absent ones are empty or 0.
inline std::string_view text_of(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text == nullptr ? "" : text;
}

inline std::uint32_t number_of(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &number);
  return number;
}

template <typename Visit>
void for_each_child(Dwarf_Die& parent, Visit visit) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    visit(child);
  }
}

// Calls visit(begin, end), but not for code that the linker has dropped, which it moves to 0 or 1.
template <typename Visit>
void for_each_range(Dwarf_Die& die, Visit visit) {
  Dwarf_Addr base = 0, begin = 0, end = 0;
  for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &begin, &end)) > 0;) {
    if (begin > 1) visit(begin, end);
  }
}

}  // namespace waitscope::symbols
