#include "aggregator/record/trace_buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>

#include "aggregator/record/arena.h"
#include "aggregator/record/tool_scope.h"

namespace waitscope::record {
namespace {

using notes::Word;

constexpr std::ptrdiff_t kFirstWords = (64 << 10) / sizeof(Word);
constexpr std::ptrdiff_t kMostWords = (16 << 20) / sizeof(Word);
constexpr std::size_t kHugePageBytes = 2 << 20;
constexpr std::ptrdiff_t kWordsWithinVisit = 512;
constexpr std::ptrdiff_t kSlackWords = kWordsWithinVisit + 2 * notes::kMostNoteWords;

constinit TraceSink sink = nullptr;
constinit std::atomic<std::ptrdiff_t> spare_words{0};

// A stream that has ended writes on, past its last word, so that no event needs another test. One
// that got no memory does so here.
constinit Word nowhere[2 * kSlackWords];

}  // namespace

void start_tracing(TraceSink new_sink, std::size_t bytes) {
  sink = new_sink;
  spare_words = static_cast<std::ptrdiff_t>(bytes / sizeof(Word));
  is_tracing = true;
}

void TraceBuffer::enter(std::uint32_t node_code, Ticks now) {
  if (try_enter(node_code, now)) return;
  if ((now - base_) >> notes::kValueBits != 0) add(notes::TimeBase{base_ = now});
  mark(static_cast<notes::Code>(node_code), now - base_);
}

void TraceBuffer::leave(std::uint64_t visits, Ticks now) {
  enter(visits == 0 ? notes::kLeavePiece : notes::kLeave, now);
  if (cursor_.get() >= flush_from_) make_room();
}

bool TraceBuffer::forget_entry(std::uint32_t node_code, Ticks time) {
  Word* at = cursor_.get();
  if (has_ended.get() || at == begin_.get() || at[-1] != notes::head(node_code, time - base_)) {
    return false;
  }
  cursor_.set(at - 1);
  return true;
}

std::span<const Word> TraceBuffer::words() const {
  Word* cursor = cursor_.acquire();
  Word* begin = begin_.get();
  if (has_ended.acquire()) return {begin, last_word_.get()};
  return {begin, cursor == nullptr ? begin : cursor};
}

void TraceBuffer::clear() { cursor_.publish(begin_.get()); }

bool TraceBuffer::grow() {
  std::ptrdiff_t more = flush_from_ - begin_.get();
  if (begin_.get() == nullptr) {
    begin_.set(static_cast<Word*>(map_pages((kMostWords + 3 * kSlackWords) * sizeof(Word))));
    if (begin_.get() == nullptr) return false;
    cursor_.publish(flush_from_ = begin_.get());
    spare_words -= more = kFirstWords;
  } else if (2 * more > kMostWords) {
    return false;
  } else if (spare_words.fetch_sub(more) < more) {
    spare_words += more;
    return false;
  }
  flush_from_ += more;
  end_ = flush_from_ + kWordsWithinVisit;
  // Faults on small pages would cost a busy thread a third as much as its records.
  const std::size_t bytes = (flush_from_ - begin_.get()) * sizeof(Word);
  if (bytes > kHugePageBytes) madvise(begin_.get(), bytes, MADV_HUGEPAGE);
  return true;
}

void TraceBuffer::end_stream() {
  if (!has_ended.get()) {
    last_word_.set(cursor_.get());
    has_ended.publish(true);
  }
  cursor_.publish(begin_.get() == nullptr ? nowhere : last_word_.get());
  flush_from_ = end_ = cursor_.get() + kSlackWords;
}

void TraceBuffer::make_room() {
  if (has_ended.get()) return end_stream();
  const ToolScope scope;
  if (grow()) return;
  const Ticks begin = clock::now();
  if (begin_.get() != nullptr) sink(*this);
  if (begin_.get() == nullptr || cursor_.get() != begin_.get()) return end_stream();
  const Ticks end = clock::now();
  flush_ticks.add(clock::elapsed(begin, end));
  add(notes::Flush{begin, end});
}

}  // namespace waitscope::record
