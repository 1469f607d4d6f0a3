#pragma once

#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/qmpi.h"
#include "support/interpose.h"

// What the generated entry points are made of. They take and pass on whole words, not the types of
// mpi.h, so that the arguments of an MPI with another ABI go through unharmed.
namespace waitscope::mpi {

using profile::RegionKind;

// Word by word: for a list in braces, GCC first clears the array with a slow string instruction.
template <std::size_t Size>
[[gnu::always_inline]] inline void fill(Word (&words)[Size], auto... given) {
  static_assert(sizeof...(given) <= Size);
  std::size_t i = 0;
  ((words[i++] = given), ...);
  while (i < Size) words[i++] = 0;
}

#define ENTER(name, door, handler, count, ...)                                  \
  Word words[(count) <= Call::kFewWords ? Call::kFewWords : Call::kMostWords];  \
  fill(words __VA_OPT__(, ) __VA_ARGS__);                                       \
  Call call(function_##name, Door::door, WAITSCOPE_CALL_POINT(), words, count); \
  return handler(call)

#define QMPI_HOOK(number, name) \
  QmpiHook { number, &function_##name, reinterpret_cast<void (*)()>(enter_Q##name) }

}  // namespace waitscope::mpi
