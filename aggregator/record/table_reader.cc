#include "aggregator/record/table_reader.h"

#include <dwarf.h>

namespace waitscope::record {

std::uint64_t TableReader::next_leb128(bool is_signed) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 63; shift += 7) {
    const std::uint64_t byte = next<std::uint8_t>();
    value |= (byte & 0x7f) << shift;
    if ((byte & 0x80) != 0) continue;
    return is_signed && (byte & 0x40) != 0 ? value | ~std::uint64_t{0} << (shift + 7) : value;
  }
  fail();
  return 0;
}

std::uintptr_t TableReader::next_encoded(std::uint8_t encoding) {
  const std::uintptr_t base = (encoding & 0x70) == DW_EH_PE_pcrel ? at_ : 0;
  switch (encoding & 0x0f) {
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
      return base + next<std::uint64_t>();
    case DW_EH_PE_udata4:
      return base + next<std::uint32_t>();
    case DW_EH_PE_sdata4:
      return base + next<std::int32_t>();
    default:
      fail();
      return 0;
  }
}

}  // namespace waitscope::record
