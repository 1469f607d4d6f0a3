#include "aggregator/record/unwind_table.h"

#include <dlfcn.h>
#include <dwarf.h>

#include <algorithm>
#include <array>
#include <span>

namespace waitscope::record {
namespace {

// The layout of .eh_frame_hdr as linkers write it. Its offsets count from its own start.
struct IndexHeader {
  std::uint8_t version;
  std::uint8_t table_encoding;
  std::uint8_t count_encoding;
  std::uint8_t entry_encoding;
  std::int32_t table;
  std::uint32_t count;
};

struct IndexEntry {
  std::int32_t function;
  std::int32_t description;
};

// 0 if there is none.
std::uintptr_t find_description(const dl_find_object& object, std::uintptr_t address) {
  const auto* header = static_cast<const IndexHeader*>(object.dlfo_eh_frame);
  if (header == nullptr || header->version != 1 || header->count_encoding != DW_EH_PE_udata4 ||
      (header->table_encoding & 7) != DW_EH_PE_udata4 ||
      header->entry_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4)) {
    return 0;
  }
  const std::span entries(reinterpret_cast<const IndexEntry*>(header + 1), header->count);
  const IndexEntry* end = entries.data() + entries.size();
  if (end > object.dlfo_map_end ||
      !CheckedMemory().is_readable(reinterpret_cast<std::uintptr_t>(end) - 1)) {
    return 0;
  }
  const auto base = reinterpret_cast<std::uintptr_t>(header);
  const auto after = std::ranges::upper_bound(
      entries, address, {}, [&](const IndexEntry& entry) { return base + entry.function; });
  return after == entries.begin() ? 0 : base + after[-1].description;
}

TableReader record_at(std::uintptr_t address, const dl_find_object& object) {
  TableReader reader(address, reinterpret_cast<std::uintptr_t>(object.dlfo_map_end));
  return reader.take(reader.next<std::uint32_t>());
}

}  // namespace

std::optional<UnwindEntry> find_unwind_entry(std::uintptr_t address) {
  dl_find_object object;
  if (_dl_find_object(reinterpret_cast<void*>(address), &object) != 0) return std::nullopt;
  TableReader own = record_at(find_description(object, address), object);
  const std::uintptr_t link = own.position();
  TableReader common = record_at(link - own.next<std::uint32_t>(), object);
  if (own.failed() || common.next<std::uint32_t>() != 0) return std::nullopt;

  common.next<std::uint8_t>();  // The version.
  std::array<char, 8> letters{};
  for (char& letter : letters) {
    if ((letter = common.next<char>()) == '\0') break;
  }
  const std::uint64_t code_factor = common.next_unsigned();
  const std::int64_t data_factor = common.next_signed();
  common.next_unsigned();  // The return address's register.
  const bool has_extras = letters[0] == 'z';
  TableReader extras = common.take(has_extras ? common.next_unsigned() : 0);
  std::uint8_t encoding = DW_EH_PE_absptr;
  bool is_signal_frame = false;
  for (const char letter : letters) {
    if (letter == 'R') encoding = extras.next<std::uint8_t>();
    if (letter == 'P') extras.next_encoded(extras.next<std::uint8_t>());
    if (letter == 'L') extras.next<std::uint8_t>();
    is_signal_frame |= letter == 'S';
  }

  const std::uintptr_t start = own.next_encoded(encoding);
  const std::uintptr_t size = own.next_encoded(encoding & 0x0f);
  if (has_extras) own.take(own.next_unsigned());
  if (own.failed() || extras.failed() || address - start >= size) return std::nullopt;
  return UnwindEntry{common, own, start, start + size, code_factor, data_factor, is_signal_frame};
}

}  // namespace waitscope::record
