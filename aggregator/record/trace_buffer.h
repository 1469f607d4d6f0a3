#pragma once

#include <cstring>
#include <span>

#include "aggregator/record/trace_notes.h"
#include "support/relaxed.h"

namespace waitscope::record {

class TraceBuffer;

// Takes a full buffer's words and calls its clear(), or leaves them there to end its trace.
using TraceSink = void (*)(TraceBuffer&);

// Only while the tool starts, before any thread has attached. The buffers share `bytes`.
void start_tracing(TraceSink sink, std::size_t bytes);

inline constinit bool is_tracing = false;

// Whether what happens now belongs in the trace.
[[gnu::always_inline]] inline bool is_tracing_now() {
  return __builtin_expect(is_tracing, 0) && clock::is_running();
}

// One stream of notes::Word. It has one writer, and grows until the buffers' share is used up.
class TraceBuffer {
 public:
  using Word = notes::Word;

  explicit TraceBuffer(std::uint32_t stream) : stream(stream) {}

  // These two do nothing, and say so, where enter() and leave() have more to do.
  [[gnu::always_inline]] bool try_enter(std::uint32_t node_code, Ticks now) {
    return try_edge(node_code, now, end_);
  }
  [[gnu::always_inline]] bool try_leave(std::uint64_t visits, Ticks now) {
    return try_edge(visits == 0 ? notes::kLeavePiece : notes::kLeave, now, flush_from_);
  }

  void enter(std::uint32_t node_code, Ticks now);
  void leave(std::uint64_t visits, Ticks now);
  // Takes back an entry if nothing has followed it.
  bool forget_entry(std::uint32_t node_code, Ticks time);

  [[gnu::always_inline]] void mark(notes::Code code, std::uint64_t value) {
    Word* at = room();
    *at = notes::head(code, value);
    cursor_.publish(at + 1);
  }

  template <typename Note>
  [[gnu::always_inline]] void add(const Note& note) {
    constexpr std::size_t kWords = sizeof note / sizeof(Word);
    static_assert(sizeof note % sizeof(Word) == 0 && kWords <= notes::kMostNoteWords);
    Word* at = room();
    *at = notes::head(Note::kCode, kWords);
    std::memcpy(at + 1, &note, sizeof note);
    cursor_.publish(at + 1 + kWords);
  }

  // Another thread may read them while it keeps the sink from clearing.
  std::span<const Word> words() const;
  void clear();

  const std::uint32_t stream;
  Relaxed<Ticks> flush_ticks;
  Relaxed<bool> has_ended;  // Its later events are lost.

 private:
  [[gnu::always_inline]] bool try_edge(std::uint32_t code, Ticks now, const Word* limit) {
    Word* at = cursor_.get();
    const Ticks since = now - base_;
    if (at >= limit || since >> notes::kValueBits != 0) [[unlikely]] {
      return false;
    }
    *at = notes::head(code, since);
    cursor_.publish(at + 1);
    return true;
  }

  [[gnu::always_inline]] Word* room() {
    if (cursor_.get() >= end_) [[unlikely]] {
      make_room();
    }
    return cursor_.get();
  }

  void make_room();
  bool grow();
  void end_stream();

  Relaxed<Word*> cursor_;
  Ticks base_ = 0;
  // A flush waits for the end of a visit, so that it does not lengthen the call that is measured.
  Word* flush_from_ = nullptr;
  Word* end_ = nullptr;  // One record may still begin before it.
  Relaxed<Word*> begin_;
  Relaxed<Word*> last_word_;  // Once it has ended.
};

}  // namespace waitscope::record
