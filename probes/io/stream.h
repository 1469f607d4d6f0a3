#pragma once

#include <cstdio>

#include "probes/io/call.h"

// Looks into glibc's FILE, whose layout is fixed since programs inline putc_unlocked. It takes no
// lock, so on a shared stream a guess may be wrong; then one call is timed that need not be, or the
// reverse.
namespace waitscope::probes::io {

template <typename T>
[[gnu::always_inline]] inline T peek(const T& member) {
  return __atomic_load_n(&member, __ATOMIC_RELAXED);
}

// Negative for a stream in memory or with the program's own functions, which is not I/O.
[[gnu::always_inline]] inline int descriptor_of(const FILE* stream) {
  constexpr int kIsOnAFile = 0x2000;
  return stream != nullptr && (peek(stream->_flags) & kIsOnAFile) != 0 ? peek(stream->_fileno) : -1;
}

// How many bytes the buffer can give or take with no system call.
[[gnu::always_inline]] inline std::ptrdiff_t buffered(Direction direction, const FILE* stream) {
  return direction == Direction::kRead ? peek(stream->_IO_read_end) - peek(stream->_IO_read_ptr)
                                       : peek(stream->_IO_write_end) - peek(stream->_IO_write_ptr);
}

// Bytes that this thread has counted on streams, by Direction; see inlined_stdio.cc.
inline constinit thread_local std::uint64_t counted_stream_bytes[2] = {};

[[gnu::always_inline]] inline void note_stream_bytes(Direction direction, std::int64_t bytes) {
  if (bytes > 0) counted_stream_bytes[static_cast<int>(direction)] += bytes;
}

template <typename Call, typename BytesOf>
[[gnu::noinline]] auto timed_transfer(Site site, Call call, Direction direction, int descriptor,
                                      BytesOf bytes_of) {
  TimedCall timed(site, descriptor);
  const auto result = call();
  const std::int64_t bytes = timed.is_recorded() ? bytes_of(result) : 0;
  timed.moved(direction, bytes);
  note_stream_bytes(direction, bytes);
  return result;
}

inline constexpr std::size_t kUnknownSize = ~std::size_t{0};

// A small call that the buffer serves is a copy in memory, far shorter than reading the clock. So
// it is counted and not timed. size() says what it will move, or kUnknownSize.
[[gnu::always_inline]] inline auto stream_transfer(const Site& site, auto call, Direction direction,
                                                   const FILE* stream, auto size,
                                                   auto buffered_call, auto bytes_of) {
  record::Thread* thread = recording_thread();
  const int descriptor = thread == nullptr ? -1 : descriptor_of(stream);
  if (descriptor < 0) return call();
  const std::size_t bytes = size();
  const std::ptrdiff_t room = buffered(direction, stream);
  if (room <= 0 || bytes > static_cast<std::size_t>(room)) [[unlikely]] {
    const auto result = timed_transfer(site, call, direction, descriptor, bytes_of);
    // The call path is unwound from this frame, so it must outlive the call.
    __asm__ volatile("");
    return result;
  }
  record::Node& node = thread->node_at(site.region, site.point);
  if (FileUse* use = find_use(*thread, node, file_of(*thread, descriptor), site.point.address)) {
    node.visits.add(1);
    use->buffered_calls.add(1);
    use->add_bytes(direction, bytes);
    note_stream_bytes(direction, bytes);
  }
  return buffered_call();
}

}  // namespace waitscope::probes::io
