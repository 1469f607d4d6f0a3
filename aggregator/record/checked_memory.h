#pragma once

#include <cstdint>

namespace waitscope::record {

// Reads addresses that may be wild. The kernel is asked about each page, so one lives only briefly.
// Safe in a signal handler.
class CheckedMemory {
 public:
  CheckedMemory() = default;
  // The caller knows these addresses to be readable.
  CheckedMemory(std::uintptr_t begin, std::uintptr_t end) : begin_(begin), end_(end) {}

  bool is_readable(std::uintptr_t address) {
    return (begin_ <= address && address < end_) ||
           (address | kPageMask) == last_byte_of_known_page_ || probe(address);
  }

  template <typename Value>
  [[gnu::no_sanitize_address]] bool read(std::uintptr_t address, Value& value) {
    if (!is_readable(address) || !is_readable(address + sizeof value - 1)) return false;
    __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
    return true;
  }

 private:
  static constexpr std::uintptr_t kPageMask = 4095;

  bool probe(std::uintptr_t address);

  std::uintptr_t begin_ = 0;
  std::uintptr_t end_ = 0;
  std::uintptr_t last_byte_of_known_page_ = 0;
};

}  // namespace waitscope::record
