// Stands in front of whichever allocator the program has. Unless the heap is asked for, each
// function is a test and a jump.
#include <cstdlib>

#include "aggregator/profile/run_rows.h"
#include "probes/heap/ledger.h"
#include "runtime/runtime.h"
#include "runtime/source.h"
#include "support/file.h"
#include "support/interpose.h"
#include "support/options.h"

namespace waitscope::probes::heap {
namespace {

// Blocks of this size and more are all followed. Of smaller ones, one is followed for about this
// many bytes and stands for them, which bounds the ledger and keeps threads off its lock.
constexpr std::int64_t kSampledBytes = 16 << 10;

// Never entered: its nodes only name the paths.
constexpr record::Region kAllocation{record::RegionKind::kUser, "allocation"};

constinit Relaxed<bool> is_on;
constinit thread_local std::int64_t bytes_until_sample = kSampledBytes / 2;
constinit thread_local Id random_state = 0;

// The gaps vary, or a loop that allocates in a fixed order could always show the same block.
std::uint64_t take_due_samples() {
  std::uint64_t bytes = 0;
  for (; bytes_until_sample < 0; bytes += kSampledBytes) {
    random_state = combine(random_state, 1);
    bytes_until_sample +=
        kSampledBytes / 2 + static_cast<std::int64_t>(random_state % kSampledBytes);
  }
  return bytes;
}

// libgcc allocates while it holds the lock on generated code's unwind tables.
bool is_unwinder(const void* address) {
  static constinit Relaxed<const void*> last_other;
  if (last_other.get() == address) return false;
  const record::Module* module = record::find_module(reinterpret_cast<std::uintptr_t>(address));
  if (module != nullptr && base_name(module->path).starts_with("libgcc_s.")) return true;
  last_other.set(address);
  return false;
}

[[gnu::noinline]] void follow(const void* block, std::size_t size, record::CallPoint point) {
  const bool is_small = size < kSampledBytes;
  const std::uint64_t bytes = is_small ? take_due_samples() : size;
  record::Thread* thread = runtime::attached_thread();
  if (block == nullptr || thread == nullptr || clock::paused() || is_unwinder(point.address))
    return;
  const record::Node& path = thread->node_at(kAllocation, point);
  const record::ToolScope scope;
  add_block(block, {&path, bytes, is_small});
}

[[gnu::always_inline]] inline void* noted(void* block, std::size_t size, record::CallPoint point) {
  if (size >= kSampledBytes || (bytes_until_sample -= static_cast<std::int64_t>(size)) < 0) {
    follow(block, size, point);
  }
  return block;
}

// An allocator inside the program itself is found before ours.
bool sees_allocations() {
  const std::int64_t before = bytes_until_sample;
  void* (*const volatile allocate)(std::size_t) = std::malloc;
  std::free(allocate(1));
  return bytes_until_sample != before;
}

void start() {
  if (!runtime::options().probes.heap || !open_ledger()) return;
  is_on.publish(true);
  if (sees_allocations()) return runtime::set_measured(profile::topic::kHeap);
  is_on.set(false);
  runtime::warning("heap-unseen",
                   "The heap is not measured: the program has malloc built in, or Waitscope was "
                   "neither linked nor started by `waitscope run`.");
}

void collect(record::Capture& capture) {
  if (is_on.get()) add_heap_rows(capture);
}

WAITSCOPE_SOURCE(heap, .start = start, .collect = collect);

}  // namespace

#define ALLOCATES(name, parameters, arguments, bytes)            \
  WAITSCOPE_INTERPOSE(void*, name, parameters) {                 \
    const auto next = WAITSCOPE_INTERPOSED(name);                \
    if (!is_on.acquire()) [[likely]] {                           \
      return next arguments;                                     \
    }                                                            \
    return noted(next arguments, bytes, WAITSCOPE_CALL_POINT()); \
  }

ALLOCATES(malloc, (size_t size), (size), size)
ALLOCATES(calloc, (size_t count, size_t size), (count, size), (count * size))
ALLOCATES(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATES(memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATES(valloc, (size_t size), (size), size)

WAITSCOPE_INTERPOSE(int, posix_memalign, (void** block, size_t alignment, size_t size)) {
  const auto next = WAITSCOPE_INTERPOSED(posix_memalign);
  if (!is_on.acquire()) return next(block, alignment, size);
  const int error = next(block, alignment, size);
  if (error == 0) noted(*block, size, WAITSCOPE_CALL_POINT());
  return error;
}

// A block leaves the ledger before it is freed, since another thread may get its address at once.
WAITSCOPE_INTERPOSE(void*, realloc, (void* old_block, size_t size)) {
  const auto next = WAITSCOPE_INTERPOSED(realloc);
  if (!is_on.acquire()) return next(old_block, size);
  const Charge old_charge = remove_block(old_block);
  void* block = next(old_block, size);
  if (block == nullptr && size != 0 && old_charge.path != nullptr) add_block(old_block, old_charge);
  return noted(block, size, WAITSCOPE_CALL_POINT());
}

WAITSCOPE_INTERPOSE(void, free, (void* block)) {
  if (is_on.acquire()) [[unlikely]] {
    remove_block(block);
  }
  WAITSCOPE_INTERPOSED(free)(block);
}

}  // namespace waitscope::probes::heap
