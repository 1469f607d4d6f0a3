#pragma once

#include <elfutils/libdw.h>

#include "support/symbols/symbols.h"

namespace waitscope::symbols {

// Fills the chain of each address, which must rise, that the DWARF data covers. Where it has a line
// but no function, as when a .dwo file is gone, the chain has one Symbol with no name.
void look_up_in_dwarf(Dwarf* dwarf, std::span<const std::uint64_t> addresses,
                      std::span<SymbolChain> chains);

}  // namespace waitscope::symbols
