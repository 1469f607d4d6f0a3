#pragma once

#include <cstdint>
#include <string_view>

namespace waitscope {

// A hash of what a thing is. Every thread and rank derives the same id without talking, so merging
// never renumbers. Ids are stored in profiles; 0 means "none".
using Id = std::uint64_t;

constexpr Id combine(Id id, std::uint64_t value) {
  Id mixed = id * 0x9e3779b97f4a7c15 + value + 1;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

constexpr Id id_of(std::string_view text) {
  Id id = 0xcbf29ce484222325;
  for (const char letter : text) id = (id ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return combine(id, text.size());
}

}  // namespace waitscope
