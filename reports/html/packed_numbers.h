#pragma once

#include <cstdint>
#include <string>

namespace waitscope::html {

// Whole numbers as text, about half as long as in JSON. Each character of the base64 alphabet
// carries five bits, the lowest first, and a sixth that says whether more follow.
// page/src/model/unpack.ts reads it.
class PackedNumbers {
 public:
  void add(std::uint64_t number) {
    constexpr char kAlphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; number >= 32; number >>= 5) text_ += kAlphabet[32 + number % 32];
    text_ += kAlphabet[number];
  }

  void add_rounded(double number) {
    constexpr double kLargest = 1e19;
    add(number > 0 ? static_cast<std::uint64_t>(number < kLargest ? number + 0.5 : kLargest) : 0);
  }

  void add_seconds(double seconds) { add_rounded(seconds * 1e9); }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace waitscope::html
