// The calls on streams, but for the formatted ones. libc's own calls of read and write do not come
// through the probes, so nothing is counted twice.
#include <algorithm>
#include <cstring>

#include "probes/io/lone_thread.h"
#include "probes/io/stream.h"

namespace waitscope::probes::io {
namespace {

using enum Direction;

[[gnu::always_inline]] inline int letter(const Site& site, auto call, Direction direction,
                                         const FILE* stream, auto unlocked_call) {
  return stream_transfer(
      site, call, direction, stream, [] { return 1; },
      // The helper may log to standard error.
      [=] { return is_alone_with_helper() && stream != stderr ? unlocked_call() : call(); },
      [](int result) { return result != EOF; });
}

[[gnu::always_inline]] inline int put_letter(const Site& site, auto call, FILE* stream, int c) {
  return letter(site, call, kWrite, stream, [=] { return __putc_unlocked_body(c, stream); });
}

[[gnu::always_inline]] inline int get_letter(const Site& site, auto call, FILE* stream) {
  return letter(site, call, kRead, stream, [=] { return __getc_unlocked_body(stream); });
}

[[gnu::always_inline]] inline size_t items(const Site& site, auto call, Direction direction,
                                           const FILE* stream, size_t size, size_t count) {
  return stream_transfer(
      site, call, direction, stream, [=] { return size * count; }, call,
      [=](size_t moved) { return size * moved; });
}

[[gnu::always_inline]] inline int put_text(const Site& site, auto call, const FILE* stream,
                                           const char* text, size_t ending) {
  const auto size = [=] { return std::strlen(text) + ending; };
  return stream_transfer(site, call, kWrite, stream, size, call,
                         [=](int result) { return result == EOF ? 0 : size(); });
}

// The length of the next line, if the buffer holds its end.
size_t buffered_line(const FILE* stream, int delimiter) {
  const char* begin = peek(stream->_IO_read_ptr);
  const char* end = peek(stream->_IO_read_end);
  if (begin >= end || begin < peek(stream->_IO_buf_base) || end > peek(stream->_IO_buf_end)) {
    return kUnknownSize;
  }
  const auto* found = static_cast<const char*>(std::memchr(begin, delimiter, end - begin));
  return found == nullptr ? kUnknownSize : found + 1 - begin;
}

[[gnu::always_inline]] inline char* get_text(const Site& site, auto call, const FILE* stream,
                                             int room) {
  return stream_transfer(
      site, call, kRead, stream,
      [=] { return std::min<size_t>(buffered_line(stream, '\n'), std::max(room, 1) - 1); }, call,
      [](const char* text) { return text == nullptr ? 0 : std::strlen(text); });
}

[[gnu::always_inline]] inline ssize_t get_line(const Site& site, auto call, const FILE* stream,
                                               int delimiter) {
  return stream_transfer(
      site, call, kRead, stream, [=] { return buffered_line(stream, delimiter); }, call,
      [](ssize_t length) { return length; });
}

int on_stream(const Site& site, auto call, const FILE* stream) {
  if (stream == nullptr) {
    const TimedCall timed(site, kAllStreams);
    return call();
  }
  if (descriptor_of(stream) < 0) return call();
  const TimedCall timed(site, descriptor_of(stream));
  return call();
}

FILE* opening(const Site& site, auto call, const FILE* replaced) {
  TimedCall timed(site, kNotOpen);
  forget_descriptor(descriptor_of(replaced));
  FILE* stream = call();
  forget_descriptor(descriptor_of(stream));
  timed.concerns(descriptor_of(stream));
  return stream;
}

int closing(const Site& site, auto call, const FILE* stream) {
  const int descriptor = descriptor_of(stream);
  if (descriptor < 0) return call();
  const TimedCall timed(site, descriptor);
  forget_descriptor(descriptor);
  return call();
}

}  // namespace

// clang-format off
#define LOCKED_OR_NOT(form) \
  WAITSCOPE_IO(int, fputc##form, (int c, FILE* file), (c, file), put_letter, file, c) \
  WAITSCOPE_IO(int, putc##form, (int c, FILE* file), (c, file), put_letter, file, c) \
  WAITSCOPE_IO(int, putchar##form, (int c), (c), put_letter, stdout, c) \
  WAITSCOPE_IO(int, fgetc##form, (FILE* file), (file), get_letter, file) \
  WAITSCOPE_IO(int, getc##form, (FILE* file), (file), get_letter, file) \
  WAITSCOPE_IO(int, getchar##form, (), (), get_letter, stdin) \
  WAITSCOPE_IO(size_t, fwrite##form, (const void* data, size_t size, size_t count, FILE* file), (data, size, count, file), items, kWrite, file, size, count) \
  WAITSCOPE_IO(size_t, fread##form, (void* data, size_t size, size_t count, FILE* file), (data, size, count, file), items, kRead, file, size, count) \
  WAITSCOPE_IO(size_t, __fread##form##_chk, (void* data, size_t room, size_t size, size_t count, FILE* file), (data, room, size, count, file), items, kRead, file, size, count) \
  WAITSCOPE_IO(int, fputs##form, (const char* text, FILE* file), (text, file), put_text, file, text, 0) \
  WAITSCOPE_IO(char*, fgets##form, (char* text, int size, FILE* file), (text, size, file), get_text, file, size) \
  WAITSCOPE_IO(char*, __fgets##form##_chk, (char* text, size_t room, int size, FILE* file), (text, room, size, file), get_text, file, size) \
  WAITSCOPE_IO(int, fflush##form, (FILE* file), (file), on_stream, file)

#define WITH_OFFSETS(bits) \
  WAITSCOPE_IO(FILE*, fopen##bits, (const char* path, const char* mode), (path, mode), opening, nullptr) \
  WAITSCOPE_IO(FILE*, freopen##bits, (const char* path, const char* mode, FILE* file), (path, mode, file), opening, file) \
  WAITSCOPE_IO(int, fseeko##bits, (FILE* file, off_t offset, int from), (file, offset, from), on_stream, file)

LOCKED_OR_NOT()
LOCKED_OR_NOT(_unlocked)
WITH_OFFSETS()
WITH_OFFSETS(64)
WAITSCOPE_IO(int, _IO_putc, (int c, FILE* file), (c, file), put_letter, file, c)
WAITSCOPE_IO(int, _IO_getc, (FILE* file), (file), get_letter, file)
WAITSCOPE_IO(int, puts, (const char* text), (text), put_text, stdout, text, 1)
WAITSCOPE_IO(ssize_t, getline, (char** line, size_t* room, FILE* file), (line, room, file), get_line, file, '\n')
WAITSCOPE_IO(ssize_t, getdelim, (char** line, size_t* room, int end, FILE* file), (line, room, end, file), get_line, file, end)
WAITSCOPE_IO(ssize_t, __getdelim, (char** line, size_t* room, int end, FILE* file), (line, room, end, file), get_line, file, end)
WAITSCOPE_IO(int, fseek, (FILE* file, long offset, int from), (file, offset, from), on_stream, file)
WAITSCOPE_IO(int, fclose, (FILE* file), (file), closing, file)
// clang-format on

// Its time is the child's work, not I/O.
WAITSCOPE_INTERPOSE(int, pclose, (FILE * file)) {
  forget_descriptor(descriptor_of(file));
  return WAITSCOPE_INTERPOSED(pclose)(file);
}

}  // namespace waitscope::probes::io
