#include "aggregator/record/arena.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

namespace waitscope::record {
namespace {

constinit std::uint64_t cap = ~std::uint64_t{0};
constinit std::atomic<std::uint64_t> in_use{0};
constinit std::atomic<bool> refused{false};

bool fits(std::size_t bytes, Need need) {
  const std::uint64_t limit = need == Need::kDetail ? cap / 4 * 3 : cap;
  return need == Need::kEssential || memory_in_use() + bytes <= limit;
}

void* refuse() {
  if (!memory_was_refused()) refused.store(true, std::memory_order_relaxed);
  return nullptr;
}

// Enough for the primary thread, without whose records a rank cannot take its part in the merge.
alignas(4096) constinit std::byte reserve[1 << 20];
constinit std::atomic<std::size_t> reserve_used{0};

void* take_from_reserve(std::size_t bytes) {
  refuse();
  bytes = (bytes + 4095) & ~std::size_t{4095};
  std::size_t used = reserve_used.load();
  do {
    if (bytes > sizeof reserve - used) return nullptr;
  } while (!reserve_used.compare_exchange_weak(used, used + bytes));
  return reserve + used;
}

}  // namespace

void set_memory_cap(std::uint64_t bytes) { cap = bytes; }
std::uint64_t memory_in_use() { return in_use.load(std::memory_order_relaxed); }
bool memory_was_refused() { return refused.load(std::memory_order_relaxed); }

// Not through libc's mmap and madvise: UCX patches those, and makes their callers spin meanwhile,
// which never ends if the caller is a signal handler on the patching thread.
void* map_pages(std::size_t bytes) {
  const int program_errno = errno;
  const long pages = syscall(SYS_mmap, nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0L);
  // Most of these pages are never touched, and a huge page would make them all resident.
  if (pages != -1) syscall(SYS_madvise, pages, bytes, MADV_NOHUGEPAGE);
  errno = program_errno;
  return pages == -1 ? take_from_reserve(bytes) : reinterpret_cast<void*>(pages);
}

void* Arena::allocate(std::size_t bytes, Need need) {
  bytes = (bytes + 15) & ~std::size_t{15};
  if (!fits(bytes, need)) return refuse();
  if (bytes > bytes_left_) {
    const std::size_t size = std::max(bytes, chunk_bytes_);
    void* chunk = map_pages(size);
    if (chunk == nullptr) return nullptr;
    next_ = static_cast<std::byte*>(chunk);
    bytes_left_ = size;
    chunk_bytes_ = std::min<std::size_t>(2 * chunk_bytes_, 1 << 20);
  }
  in_use.fetch_add(bytes, std::memory_order_relaxed);
  bytes_left_ -= bytes;
  next_ += bytes;
  return next_ - bytes;
}

}  // namespace waitscope::record
