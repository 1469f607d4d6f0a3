// Stands in front of whichever allocator the program has. Unless the heap is asked for, each
// function is one jump.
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

constinit bool is_measured = false;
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

// The tool's own blocks, and libgcc's, which holds its lock on unwind tables as it allocates.
bool is_left_out(const void* address) {
  static constinit Relaxed<const void*> last_other;
  if (last_other.get() == address) return false;
  const record::Module* module = record::find_module(reinterpret_cast<std::uintptr_t>(address));
  if (module != nullptr && (module->role == record::ModuleRole::kTool ||
                            base_name(module->path).starts_with("libgcc_s."))) {
    return true;
  }
  last_other.set(address);
  return false;
}

[[gnu::noinline]] void follow(const void* block, std::size_t size, record::CallPoint point) {
  const bool is_small = size < kSampledBytes;
  const std::uint64_t bytes = is_small ? take_due_samples() : size;
  record::Thread* thread = runtime::attached_thread();
  if (block == nullptr || thread == nullptr || clock::paused() || is_left_out(point.address))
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

// Where one of the exported functions jumps to. It begins as a function that looks up the next.
template <typename Function>
using Route = Relaxed<Function*>;

}  // namespace

// Defines `name`, and begins the definition of the function that serves it while the heap is on.
#define ROUTED(Result, name, parameters, arguments)                                      \
  static Result first_##name parameters;                                                 \
  static Result followed_##name parameters;                                              \
  static constinit Route<decltype(first_##name)> name##_route{first_##name};             \
  WAITSCOPE_INTERPOSE(Result, name, parameters) { return name##_route.get() arguments; } \
  static Result first_##name parameters {                                                \
    name##_route.replace(first_##name, WAITSCOPE_INTERPOSED(name));                      \
    return name##_route.get() arguments;                                                 \
  }                                                                                      \
  static Result followed_##name parameters

#define ALLOCATES(name, parameters, arguments, bytes)                                  \
  ROUTED(void*, name, parameters, arguments) {                                         \
    return noted(WAITSCOPE_INTERPOSED(name) arguments, bytes, WAITSCOPE_CALL_POINT()); \
  }

ALLOCATES(malloc, (size_t size), (size), size)
ALLOCATES(calloc, (size_t count, size_t size), (count, size), (count * size))
ALLOCATES(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATES(memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATES(valloc, (size_t size), (size), size)

ROUTED(int, posix_memalign, (void** block, size_t alignment, size_t size),
       (block, alignment, size)) {
  const int error = WAITSCOPE_INTERPOSED(posix_memalign)(block, alignment, size);
  if (error == 0) noted(*block, size, WAITSCOPE_CALL_POINT());
  return error;
}

// A block leaves the ledger before it is freed, since another thread may get its address at once.
ROUTED(void*, realloc, (void* old_block, size_t size), (old_block, size)) {
  const Charge old_charge = remove_block(old_block);
  void* block = WAITSCOPE_INTERPOSED(realloc)(old_block, size);
  if (block == nullptr && size != 0 && old_charge.path != nullptr) add_block(old_block, old_charge);
  return noted(block, size, WAITSCOPE_CALL_POINT());
}

ROUTED(void, free, (void* block), (block)) {
  remove_block(block);
  WAITSCOPE_INTERPOSED(free)(block);
}

namespace {

void follow_all() {
  free_route.publish(followed_free);
  realloc_route.publish(followed_realloc);
  malloc_route.publish(followed_malloc);
  calloc_route.publish(followed_calloc);
  aligned_alloc_route.publish(followed_aligned_alloc);
  memalign_route.publish(followed_memalign);
  valloc_route.publish(followed_valloc);
  posix_memalign_route.publish(followed_posix_memalign);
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
  follow_all();
  is_measured = sees_allocations();
  if (is_measured) return runtime::set_measured(profile::topic::kHeap);
  runtime::warning("heap-unseen",
                   "The heap is not measured: the program has malloc built in, or Waitscope was "
                   "neither linked nor started by `waitscope run`.");
}

void collect(record::Capture& capture) {
  if (is_measured) add_heap_rows(capture);
}

WAITSCOPE_SOURCE(heap, .start = start, .collect = collect);

}  // namespace
}  // namespace waitscope::probes::heap
