#pragma once

#include <unordered_map>
#include <vector>

#include "support/symbols/die.h"
#include "support/symbols/symbols.h"

namespace waitscope::symbols {

// Names the functions of one compilation unit, inlined or not.
class FunctionNames {
 public:
  explicit FunctionNames(Dwarf_Die unit) : unit_(unit) {}

  // With no file or line.
  const Symbol& of(Dwarf_Die function);

 private:
  Symbol describe(Dwarf_Die source);
  std::string qualified_name(Dwarf_Die source);
  std::string holder_of(Dwarf_Die body, std::string_view linkage_name);

  Dwarf_Die unit_;
  std::unordered_map<const void*, Symbol> known_;
};

}  // namespace waitscope::symbols
