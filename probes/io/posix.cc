// The calls on descriptors.
#include <dirent.h>
#include <fcntl.h>
#include <sys/uio.h>

#include <climits>
#include <cstdarg>

#include "probes/io/call.h"

namespace waitscope::probes::io {
namespace {

using enum Direction;

ssize_t transfer(const Site& site, auto call, Direction direction, int descriptor) {
  TimedCall timed(site, descriptor);
  const ssize_t bytes = call();
  timed.moved(direction, bytes);
  return bytes;
}

ssize_t copy(const Site& site, auto call, int from, int to) {
  TimedCall timed(site, to);
  const ssize_t bytes = call();
  timed.copied_from(from, bytes);
  return bytes;
}

auto on_descriptor(const Site& site, auto call, int descriptor) {
  const TimedCall timed(site, descriptor);
  return call();
}

int opening(const Site& site, auto call) {
  TimedCall timed(site, kNotOpen);
  const int descriptor = call();
  forget_descriptor(descriptor);
  timed.concerns(descriptor);
  return descriptor;
}

int closing(const Site& site, auto call, int descriptor) {
  const TimedCall timed(site, descriptor);
  forget_descriptor(descriptor);
  return call();
}

bool takes_mode(int flags) { return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE; }

}  // namespace

#define READ(name, parameters, arguments) \
  WAITSCOPE_IO(ssize_t, name, parameters, arguments, transfer, kRead, fd)
#define WRITE(name, parameters, arguments) \
  WAITSCOPE_IO(ssize_t, name, parameters, arguments, transfer, kWrite, fd)
#define OTHER(Result, name, parameters, arguments) \
  WAITSCOPE_IO(Result, name, parameters, arguments, on_descriptor, fd)
#define OPEN(name, parameters, arguments)                             \
  WAITSCOPE_INTERPOSE(int, name, parameters) {                        \
    WAITSCOPE_IO_SITE(#name);                                         \
    va_list rest;                                                     \
    va_start(rest, flags);                                            \
    const mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0; \
    va_end(rest);                                                     \
    const auto next = WAITSCOPE_INTERPOSED(name);                     \
    return opening(site, [=] { return next arguments; });             \
  }

// Each of these has a twin for 64-bit offsets, which is the same function on a 64-bit system.
// clang-format off
#define WITH_OFFSETS(bits) \
  READ(pread##bits, (int fd, void* data, size_t size, off_t at), (fd, data, size, at)) \
  READ(__pread##bits##_chk, (int fd, void* data, size_t size, off_t at, size_t room), (fd, data, size, at, room)) \
  READ(preadv##bits, (int fd, const iovec* parts, int count, off_t at), (fd, parts, count, at)) \
  WRITE(pwrite##bits, (int fd, const void* data, size_t size, off_t at), (fd, data, size, at)) \
  WRITE(pwritev##bits, (int fd, const iovec* parts, int count, off_t at), (fd, parts, count, at)) \
  OTHER(off_t, lseek##bits, (int fd, off_t offset, int from), (fd, offset, from)) \
  OTHER(int, ftruncate##bits, (int fd, off_t size), (fd, size)) \
  OTHER(int, posix_fallocate##bits, (int fd, off_t at, off_t size), (fd, at, size)) \
  OPEN(open##bits, (const char* path, int flags, ...), (path, flags, mode)) \
  OPEN(openat##bits, (int folder, const char* path, int flags, ...), (folder, path, flags, mode)) \
  WAITSCOPE_IO(int, __open##bits##_2, (const char* path, int flags), (path, flags), opening) \
  WAITSCOPE_IO(int, __openat##bits##_2, (int folder, const char* path, int flags), (folder, path, flags), opening) \
  WAITSCOPE_IO(int, creat##bits, (const char* path, mode_t mode), (path, mode), opening) \
  WAITSCOPE_IO(ssize_t, sendfile##bits, (int to, int from, off_t* at, size_t size), (to, from, at, size), copy, from, to)

WITH_OFFSETS()
WITH_OFFSETS(64)
READ(read, (int fd, void* data, size_t size), (fd, data, size))
READ(__read_chk, (int fd, void* data, size_t size, size_t room), (fd, data, size, room))
READ(readv, (int fd, const iovec* parts, int count), (fd, parts, count))
READ(preadv2, (int fd, const iovec* parts, int count, off_t at, int flags), (fd, parts, count, at, flags))
READ(preadv64v2, (int fd, const iovec* parts, int count, off_t at, int flags), (fd, parts, count, at, flags))
WRITE(write, (int fd, const void* data, size_t size), (fd, data, size))
WRITE(writev, (int fd, const iovec* parts, int count), (fd, parts, count))
WRITE(pwritev2, (int fd, const iovec* parts, int count, off_t at, int flags), (fd, parts, count, at, flags))
WRITE(pwritev64v2, (int fd, const iovec* parts, int count, off_t at, int flags), (fd, parts, count, at, flags))
OTHER(int, fsync, (int fd), (fd))
OTHER(int, fdatasync, (int fd), (fd))
WAITSCOPE_IO(ssize_t, copy_file_range, (int from, off_t* from_at, int to, off_t* to_at, size_t size, unsigned flags), (from, from_at, to, to_at, size, flags), copy, from, to)
WAITSCOPE_IO(int, close, (int fd), (fd), closing, fd)
// clang-format on

// The rest are not I/O, but change what a descriptor stands for.
#define REBINDS(Result, name, parameters, arguments, first, last) \
  WAITSCOPE_INTERPOSE(Result, name, parameters) {                 \
    forget_descriptors(first, last);                              \
    return WAITSCOPE_INTERPOSED(name) arguments;                  \
  }

// clang-format off
REBINDS(int, dup2, (int from, int to), (from, to), to, to)
REBINDS(int, dup3, (int from, int to, int flags), (from, to, flags), to, to)
REBINDS(int, close_range, (unsigned first, unsigned last, int flags), (first, last, flags), first, last)
REBINDS(void, closefrom, (int first), (first), first, UINT_MAX)
// clang-format on

WAITSCOPE_INTERPOSE(int, closedir, (DIR * folder)) {
  if (folder != nullptr) forget_descriptor(dirfd(folder));
  return WAITSCOPE_INTERPOSED(closedir)(folder);
}

}  // namespace waitscope::probes::io
