#include "aggregator/record/checked_memory.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace waitscope::record {

// The kernel copies the signal set in before it rejects the operation, so this changes nothing, and
// its error tells whether the set could be read.
bool CheckedMemory::probe(std::uintptr_t address) {
  constexpr int kNoOperation = -1;
  const std::uintptr_t set = address & ~std::uintptr_t{7};
  if (set <= kPageMask) return false;
  const int program_errno = errno;
  syscall(SYS_rt_sigprocmask, kNoOperation, set, nullptr, 8);
  const bool was_read = errno == EINVAL;
  errno = program_errno;
  if (was_read) last_byte_of_known_page_ = address | kPageMask;
  return was_read;
}

}  // namespace waitscope::record
