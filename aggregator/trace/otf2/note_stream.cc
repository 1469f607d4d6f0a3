#include "aggregator/trace/otf2/note_stream.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace waitscope::trace::otf2 {
namespace {

using notes::Word;

constexpr std::size_t kBufferWords = 8192;

void read_at(int descriptor, void* to, std::size_t bytes, std::uint64_t offset) {
  if (pread(descriptor, to, bytes, static_cast<off_t>(offset)) != static_cast<ssize_t>(bytes)) {
    throw_errno("cannot read the trace's buffers");
  }
}

}  // namespace

bool NoteStream::refill() {
  words_.resize(kBufferWords + notes::kMostNoteWords);
  if (!chunks_.empty()) {
    std::memmove(words_.data(), &words_[next_], (end_ - next_) * sizeof(Word));
    end_ -= std::exchange(next_, 0);
  }
  while (!chunks_.empty() && end_ < kBufferWords) {
    Chunk& chunk = chunks_.front();
    const std::size_t count = std::min<std::size_t>(chunk.words, kBufferWords - end_);
    read_at(chunk.descriptor, &words_[end_], count * sizeof(Word), chunk.offset);
    end_ += count;
    chunk.offset += count * sizeof(Word);
    chunk.words -= count;
    if (chunk.words == 0) chunks_.pop_front();
  }
  return next_ < end_ && next_ + length_of(words_[next_]) <= end_;
}

NoteStreams::NoteStreams(const std::vector<ChunkFileRow>& rows) {
  for (const ChunkFileRow& row : rows) {
    const int file = files.emplace_back(open_file(row.path, O_RDONLY)).get();
    const std::uint64_t size = std::max<off_t>(lseek(file, 0, SEEK_END), 0);
    for (std::uint64_t offset = 0; offset + sizeof(ChunkHeader) <= size;) {
      ChunkHeader header{};
      read_at(file, &header, sizeof header, offset);
      offset += sizeof header;
      const std::uint64_t count =
          std::min<std::uint64_t>(header.words, (size - offset) / sizeof(Word));
      by_number[header.stream].add({file, offset, count});
      words += count;
      offset += header.words * sizeof(Word);
    }
  }
}

}  // namespace waitscope::trace::otf2
