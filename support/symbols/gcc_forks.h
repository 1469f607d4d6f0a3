#pragma once

#include "support/symbols/symbol_table.h"
#include "support/symbols/symbols.h"

namespace waitscope::symbols {

// GCC gives the call that starts an OpenMP region no line, so it has that of whatever came before,
// perhaps in an inlined function. The outlined body does begin at the directive, and on x86-64 the
// machine code tells which body the call is given. This mends the chains of such calls.
void move_forks_to_directives(ElfFile& binary, Dwarf* dwarf, const SymbolTable& symbols,
                              std::span<const std::uint64_t> addresses,
                              std::span<SymbolChain> chains);

}  // namespace waitscope::symbols
