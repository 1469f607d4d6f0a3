#pragma once

#include <cstdint>

#include "aggregator/record/checked_memory.h"

namespace waitscope::record {

// Reads the numbers of an unwind table. After any fault it has failed, is at its end and gives 0.
class TableReader {
 public:
  TableReader(std::uintptr_t begin, std::uintptr_t end) : at_(begin), end_(end) {}

  std::uintptr_t position() const { return at_; }
  bool failed() const { return failed_; }
  bool at_end() const { return failed_ || at_ >= end_; }
  void fail() { failed_ = true; }

  template <typename Value>
  Value next() {
    Value value = 0;
    failed_ = at_end() || !memory_.read(at_, value);
    at_ += sizeof value;
    return value;
  }

  std::uint64_t next_unsigned() { return next_leb128(false); }
  std::int64_t next_signed() { return static_cast<std::int64_t>(next_leb128(true)); }
  // A value in one of the DW_EH_PE encodings; an indirect one is not followed.
  std::uintptr_t next_encoded(std::uint8_t encoding);

  // A reader of the next `length` bytes, which this one skips.
  TableReader take(std::uint64_t length) {
    failed_ |= at_ > end_ || length > end_ - at_;
    TableReader part = *this;
    part.end_ = at_ += length;
    return part;
  }

 private:
  std::uint64_t next_leb128(bool is_signed);

  CheckedMemory memory_;
  std::uintptr_t at_;
  std::uintptr_t end_;
  bool failed_ = false;
};

}  // namespace waitscope::record
