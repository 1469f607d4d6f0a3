// printf and scanf. Their time includes the formatting, which is the price of text output.
#include <cstdarg>

#include "probes/io/stream.h"

namespace waitscope::probes::io {
namespace {

int print_to(const Site& site, auto call, int descriptor) {
  if (descriptor < 0) return call();
  TimedCall timed(site, descriptor);
  const int bytes = call();
  timed.moved(Direction::kWrite, bytes);
  note_stream_bytes(Direction::kWrite, bytes);
  return bytes;
}

int print(const Site& site, auto call, const FILE* stream) {
  return print_to(site, call, descriptor_of(stream));
}

// scanf does not say how much it read, and ftell would be a system call. The buffer's pointers
// tell, unless one call reads more than a whole buffer.
int scan(const Site& site, auto call, const FILE* stream) {
  if (descriptor_of(stream) < 0) return call();
  TimedCall timed(site, descriptor_of(stream));
  const char* const position = peek(stream->_IO_read_ptr);
  const char* const end = peek(stream->_IO_read_end);
  const int fields = call();
  const char* const reached = peek(stream->_IO_read_ptr);
  const bool was_refilled = reached < position || peek(stream->_IO_read_end) != end;
  const std::ptrdiff_t bytes = was_refilled
                                   ? (end - position) + (reached - peek(stream->_IO_read_base))
                                   : reached - position;
  timed.moved(Direction::kRead, bytes);
  note_stream_bytes(Direction::kRead, bytes);
  return fields;
}

}  // namespace

// Defines a function and its twin that takes a va_list; both call the next twin.
#define FORMATTED(name, twin, parameters, arguments, recorder, target)                  \
  WAITSCOPE_IO(int, twin, (WAITSCOPE_UNPACK parameters, va_list rest),                  \
               (WAITSCOPE_UNPACK arguments, rest), recorder, target)                    \
  WAITSCOPE_INTERPOSE(int, name, (WAITSCOPE_UNPACK parameters, ...)) {                  \
    WAITSCOPE_IO_SITE(#name);                                                           \
    const auto next = WAITSCOPE_INTERPOSED(twin);                                       \
    va_list rest;                                                                       \
    va_start(rest, format);                                                             \
    const int result =                                                                  \
        recorder(site, [&] { return next(WAITSCOPE_UNPACK arguments, rest); }, target); \
    va_end(rest);                                                                       \
    return result;                                                                      \
  }

// clang-format off
#define SCANNERS(dialect) \
  FORMATTED(dialect##scanf, dialect##vscanf, (const char* format), (format), scan, stdin) \
  FORMATTED(dialect##fscanf, dialect##vfscanf, (FILE* file, const char* format), (file, format), scan, file)

FORMATTED(printf, vprintf, (const char* format), (format), print, stdout)
FORMATTED(fprintf, vfprintf, (FILE* file, const char* format), (file, format), print, file)
FORMATTED(dprintf, vdprintf, (int fd, const char* format), (fd, format), print_to, fd)
FORMATTED(__printf_chk, __vprintf_chk, (int level, const char* format), (level, format), print, stdout)
FORMATTED(__fprintf_chk, __vfprintf_chk, (FILE* file, int level, const char* format), (file, level, format), print, file)
FORMATTED(__dprintf_chk, __vdprintf_chk, (int fd, int level, const char* format), (fd, level, format), print_to, fd)
SCANNERS()
SCANNERS(__isoc99_)
#if __GLIBC_PREREQ(2, 38)
SCANNERS(__isoc23_)
#endif
// clang-format on

}  // namespace waitscope::probes::io
