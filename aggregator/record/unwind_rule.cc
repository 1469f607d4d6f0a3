#include "aggregator/record/unwind_rule.h"

#include <dwarf.h>

#include <algorithm>

#include "aggregator/record/unwind_table.h"

namespace waitscope::record {
namespace {

ValueRule relative_to(std::uint64_t base, std::int64_t offset, bool is_loaded = false) {
  const auto short_offset = static_cast<std::int32_t>(offset);
  const bool is_valid = base < kRegisterCount || base == ValueRule::kFrameAddress;
  if (!is_valid || short_offset != offset) return {.base = ValueRule::kUnsupported};
  return {short_offset, static_cast<std::uint8_t>(base), is_loaded};
}

// Runs an entry's DW_CFA instructions up to one address.
class Interpreter {
 public:
  Interpreter(const UnwindEntry& entry, std::uintptr_t address)
      : entry_(entry), address_(address), location_(entry.function_start) {
    for (const std::uint8_t number : kFollowedRegisters) set(number, relative_to(number, 0));
  }

  UnwindRule run() {
    const bool began_well = run(entry_.common_instructions);
    initial_ = rule_;
    rule_.is_known = began_well && run(entry_.own_instructions);
    rule_.is_signal_frame = entry_.is_signal_frame;
    rule_.begin = depends_on_address_ ? address_ : row_start_;
    rule_.end =
        location_ > address_ ? std::min(location_, entry_.function_end) : entry_.function_end;
    if (depends_on_address_) rule_.end = address_ + 1;
    return rule_;
  }

 private:
  bool run(TableReader code) {
    while (!code.at_end() && location_ <= address_) {
      step(code);
      if (location_ <= address_) row_start_ = location_;
    }
    return !code.failed();
  }

  void set(std::uint64_t number, ValueRule rule) {
    for (std::size_t i = 0; i < kFollowedRegisters.size(); ++i) {
      if (kFollowedRegisters[i] == number) rule_.followed[i] = rule;
    }
  }

  void restore(std::uint64_t number) {
    for (std::size_t i = 0; i < kFollowedRegisters.size(); ++i) {
      if (kFollowedRegisters[i] == number) rule_.followed[i] = initial_.followed[i];
    }
  }

  std::int64_t scaled(std::uint64_t offset) const {
    return static_cast<std::int64_t>(offset * static_cast<std::uint64_t>(entry_.data_factor));
  }

  ValueRule saved_at(std::uint64_t offset) const {
    return relative_to(ValueRule::kFrameAddress, scaled(offset), true);
  }

  // The expressions of realigned stacks, signal frames and the procedure linkage table.
  ValueRule read_expression(TableReader& code, bool gives_address) {
    TableReader expression = code.take(code.next_unsigned());
    const std::uint64_t base = expression.next<std::uint8_t>() - DW_OP_breg0;
    const std::int64_t offset = expression.next_signed();
    if (expression.at_end()) return relative_to(base, offset, gives_address);
    const auto operation = expression.next<std::uint8_t>();
    if (operation == DW_OP_deref && expression.at_end() && !gives_address) {
      return relative_to(base, offset, true);
    }
    if (operation == DW_OP_breg16 && base == kStackPointer && !gives_address) {
      depends_on_address_ = true;
      return relative_to(base, address_ % 16 >= 11 ? 16 : 8);
    }
    return {.base = ValueRule::kUnsupported};
  }

  void step(TableReader& code) {
    const auto operation = code.next<std::uint8_t>();
    const std::uint8_t operand = operation & 0x3f;
    ValueRule& frame = rule_.frame_address;
    // clang-format off
    switch (operation == operand ? operation : operation - operand) {
      case DW_CFA_advance_loc: location_ += entry_.code_factor * operand; break;
      case DW_CFA_advance_loc1: location_ += entry_.code_factor * code.next<std::uint8_t>(); break;
      case DW_CFA_advance_loc2: location_ += entry_.code_factor * code.next<std::uint16_t>(); break;
      case DW_CFA_advance_loc4: location_ += entry_.code_factor * code.next<std::uint32_t>(); break;
      case DW_CFA_offset: set(operand, saved_at(code.next_unsigned())); break;
      case DW_CFA_restore: restore(operand); break;
      case DW_CFA_def_cfa_offset: frame = relative_to(frame.base, static_cast<std::int64_t>(code.next_unsigned())); break;
      case DW_CFA_def_cfa_offset_sf: frame = relative_to(frame.base, scaled(code.next_signed())); break;
      case DW_CFA_def_cfa_expression: frame = read_expression(code, false); break;
      case DW_CFA_remember_state: depth_ < remembered_.size() ? void(remembered_[depth_++] = rule_) : code.fail(); break;
      case DW_CFA_restore_state: depth_ > 0 ? void(rule_ = remembered_[--depth_]) : code.fail(); break;
      case DW_CFA_GNU_args_size: code.next_unsigned(); break;
      case DW_CFA_AARCH64_negate_ra_state:
      case DW_CFA_nop: break;
      default: step_with_register(operation, code.next_unsigned(), code);
    }
    // clang-format on
  }

  void step_with_register(std::uint8_t operation, std::uint64_t number, TableReader& code) {
    ValueRule& frame = rule_.frame_address;
    // clang-format off
    switch (operation) {
      case DW_CFA_def_cfa: frame = relative_to(number, static_cast<std::int64_t>(code.next_unsigned())); break;
      case DW_CFA_def_cfa_sf: frame = relative_to(number, scaled(code.next_signed())); break;
      case DW_CFA_def_cfa_register: frame = relative_to(number, frame.offset); break;
      case DW_CFA_offset_extended: set(number, saved_at(code.next_unsigned())); break;
      case DW_CFA_offset_extended_sf: set(number, saved_at(code.next_signed())); break;
      case DW_CFA_val_offset: set(number, relative_to(ValueRule::kFrameAddress, scaled(code.next_unsigned()))); break;
      case DW_CFA_register: set(number, relative_to(code.next_unsigned(), 0)); break;
      case DW_CFA_same_value: set(number, relative_to(number, 0)); break;
      case DW_CFA_undefined: set(number, {.base = ValueRule::kUndefined}); break;
      case DW_CFA_restore_extended: restore(number); break;
      case DW_CFA_expression: set(number, read_expression(code, true)); break;
      case DW_CFA_val_expression: set(number, read_expression(code, false)); break;
      default: code.fail();
    }
    // clang-format on
  }

  const UnwindEntry& entry_;
  const std::uintptr_t address_;
  std::uintptr_t location_;
  std::uintptr_t row_start_ = location_;
  bool depends_on_address_ = false;
  UnwindRule rule_{.frame_address = {.base = ValueRule::kUnsupported}};
  UnwindRule initial_{};
  std::array<UnwindRule, 4> remembered_{};
  std::size_t depth_ = 0;
};

}  // namespace

UnwindRule find_unwind_rule(std::uintptr_t address) {
  const std::optional<UnwindEntry> entry = find_unwind_entry(address);
  return entry ? Interpreter(*entry, address).run() : UnwindRule{address, address + 1};
}

}  // namespace waitscope::record
