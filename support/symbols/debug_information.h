#pragma once

#include <elfutils/libdw.h>

#include "support/symbols/symbols.h"

namespace waitscope::symbols {

// Fills the chain of each address, which must rise, that the DWARF data covers. Where it has a line
// but no function, as when a .dwo file is gone, the chain has one Symbol with no name. With
// `at_entries` each address begins a function, and its chain is that function at its first line.
void look_up_in_dwarf(Dwarf* dwarf, std::span<const std::uint64_t> addresses,
                      std::span<SymbolChain> chains, bool at_entries = false);

}  // namespace waitscope::symbols
