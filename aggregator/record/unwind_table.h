#pragma once

#include <optional>

#include "aggregator/record/table_reader.h"

namespace waitscope::record {

// One function's entry in .eh_frame: two lists of DW_CFA instructions, and what they need.
struct UnwindEntry {
  TableReader common_instructions;
  TableReader own_instructions;
  std::uintptr_t function_start;
  std::uintptr_t function_end;
  std::uint64_t code_factor;
  std::int64_t data_factor;
  bool is_signal_frame;
};

// Takes no lock and trusts no table. Tables that a JIT has registered with libgcc are not seen.
std::optional<UnwindEntry> find_unwind_entry(std::uintptr_t address);

}  // namespace waitscope::record
