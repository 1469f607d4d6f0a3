#pragma once

#include <cstring>
#include <deque>
#include <map>
#include <vector>

#include "aggregator/record/trace_notes.h"
#include "aggregator/trace/handover.h"
#include "support/file.h"

namespace waitscope::trace::otf2 {

namespace notes = record::notes;

// Reads one stream of notes from its chunks, through a small buffer.
class NoteStream {
 public:
  struct Chunk {
    int descriptor;
    std::uint64_t offset;
    std::uint64_t words;
  };

  void add(Chunk chunk) { chunks_.push_back(chunk); }

  // The next record, whole, or null at the end.
  const notes::Word* peek() {
    if (end_ - next_ <= notes::kMostNoteWords && !refill()) return nullptr;
    return &words_[next_];
  }

  // Gives the number of words.
  std::size_t skip() {
    const std::size_t length = length_of(words_[next_]);
    next_ += length;
    return length;
  }

  template <typename Note>
  static Note note_in(const notes::Word* record) {
    Note note;
    std::memcpy(&note, record + 1, sizeof note);
    return note;
  }

 private:
  static std::size_t length_of(notes::Word head) {
    const std::uint32_t code = notes::code_of(head);
    const bool is_note = code >= notes::kFirstNote && code < notes::kFirstNode;
    return is_note ? 1 + std::min<std::size_t>(notes::value_of(head), notes::kMostNoteWords) : 1;
  }

  bool refill();

  std::deque<Chunk> chunks_;
  std::vector<notes::Word> words_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

// All of a rank's streams.
struct NoteStreams {
  explicit NoteStreams(const std::vector<ChunkFileRow>& files);

  std::vector<Descriptor> files;
  std::map<std::uint32_t, NoteStream> by_number;
  std::uint64_t words = 0;
};

}  // namespace waitscope::trace::otf2
