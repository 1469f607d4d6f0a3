#pragma once

#include <mpi.h>

#include <cstdint>
#include <type_traits>

#include "support/relaxed.h"

// All that differs between the ABIs of MPICH and Open MPI.
namespace waitscope::mpi {

// An argument as the machine passes it. MPI has none of floating-point type.
using Word = std::uintptr_t;

template <typename T>
[[gnu::always_inline]] inline T as(Word word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

[[gnu::always_inline]] inline Word word_of(const void* value) {
  return reinterpret_cast<Word>(value);
}
[[gnu::always_inline]] inline Word word_of(int handle) { return static_cast<unsigned>(handle); }

#ifdef OPEN_MPI

inline constexpr bool kIsOpenMpi = true;

// The constants are addresses in a library that we do not link, and that may be loaded after us.
void* find_constant(const char* name);

#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global)                                             \
  ([] {                                                                                  \
    static constinit ::waitscope::Relaxed<void*> address;                                \
    if (address.get() == nullptr) address.set(::waitscope::mpi::find_constant(#global)); \
    return static_cast<type>(address.get());                                             \
  }())

inline std::uint64_t bytes_in(const MPI_Status& status) { return status._ucount; }
inline bool was_cancelled(const MPI_Status& status) { return status._cancelled != 0; }
inline bool is_shared(MPI_Request handle) {
  return handle == OMPI_PREDEFINED_GLOBAL(MPI_Request, ompi_request_empty);
}

#else

inline constexpr bool kIsOpenMpi = false;

inline std::uint64_t bytes_in(const MPI_Status& status) {
  const std::uint64_t high = static_cast<unsigned>(status.count_hi_and_cancelled) >> 1;
  return high << 32 | static_cast<unsigned>(status.count_lo);
}
inline bool was_cancelled(const MPI_Status& status) {
  return (status.count_hi_and_cancelled & 1) != 0;
}
// Operations that were done at once share a built-in handle, so none of them is seen to end.
constexpr bool is_shared(MPI_Request handle) { return handle >> 30 == 1; }

#endif

}  // namespace waitscope::mpi
