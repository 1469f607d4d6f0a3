#pragma once

#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/qmpi.h"
#include "support/interpose.h"

// What the generated entry points are made of. They take and pass on whole words, not the types of
// mpi.h, so that the arguments of an MPI with another ABI go through unharmed.
namespace waitscope::mpi {

using profile::RegionKind;

#define ENTER(name, door, handler, count, ...)                                              \
  Word words[(count) <= Call::kFewWords ? Call::kFewWords : Call::kMostWords]{__VA_ARGS__}; \
  static_assert((count) <= Call::kMostWords);                                               \
  Call call(function_##name, Door::door, WAITSCOPE_CALL_POINT(), words, count);             \
  return handler(call)

#define QMPI_HOOK(number, name) \
  QmpiHook { number, &function_##name, reinterpret_cast<void (*)()>(enter_Q##name) }

}  // namespace waitscope::mpi
