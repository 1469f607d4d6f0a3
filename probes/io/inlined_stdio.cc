// Optimised programs inline putc_unlocked and getc_unlocked, and call libc only to empty or fill
// the buffer. Those calls count its contents, less what other calls have counted meanwhile, so they
// may miss a last, partly filled buffer but count nothing twice.
#include <algorithm>
#include <utility>

#include "probes/io/stream.h"

namespace waitscope::probes::io {
namespace {

std::int64_t not_yet_counted(Direction direction, std::int64_t bytes) {
  if (bytes <= 0) return 0;
  const std::uint64_t counted = std::exchange(counted_stream_bytes[static_cast<int>(direction)], 0);
  return bytes - static_cast<std::int64_t>(std::min<std::uint64_t>(counted, bytes));
}

}  // namespace

WAITSCOPE_INTERPOSE(int, __overflow, (FILE * file, int letter)) {
  WAITSCOPE_IO_SITE("putc");
  const auto next = WAITSCOPE_INTERPOSED(__overflow);
  if (descriptor_of(file) < 0) return next(file, letter);
  TimedCall timed(site, descriptor_of(file));
  // A stream that is flushed by the line, or at once, comes here for each letter.
  const bool is_for_each = peek(file->_IO_write_end) != peek(file->_IO_buf_end);
  const std::ptrdiff_t held = peek(file->_IO_write_ptr) - peek(file->_IO_write_base);
  const int result = next(file, letter);
  if (result != EOF) {
    timed.moved(Direction::kWrite, is_for_each ? 1 : not_yet_counted(Direction::kWrite, held));
  }
  return result;
}

WAITSCOPE_INTERPOSE(int, __uflow, (FILE * file)) {
  WAITSCOPE_IO_SITE("getc");
  const auto next = WAITSCOPE_INTERPOSED(__uflow);
  if (descriptor_of(file) < 0) return next(file);
  TimedCall timed(site, descriptor_of(file));
  const std::ptrdiff_t used = peek(file->_IO_read_ptr) - peek(file->_IO_read_base);
  timed.moved(Direction::kRead, not_yet_counted(Direction::kRead, used));
  return next(file);
}

}  // namespace waitscope::probes::io
