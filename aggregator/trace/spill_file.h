#pragma once

#include <sys/types.h>

#include <span>
#include <string>

#include "aggregator/record/trace_notes.h"
#include "support/file.h"

namespace waitscope::trace {

// Throws if it cannot write it all.
void write_chunk(int descriptor, std::uint32_t stream, std::span<const record::notes::Word> words);

// Where full buffers wait for the end of the run. The file has no name, so a run that dies leaves
// nothing behind.
class SpillFile {
 public:
  explicit SpillFile(const std::string& directory);

  // Throws, with the cause, when the trace must end. It stops while the disk still has room for
  // the program's files and for the OTF2 of all `ranks`.
  void add(std::uint32_t stream, std::span<const record::notes::Word> words, std::uint32_t ranks);

  // False once chunks that were added have been lost.
  bool is_whole() const;
  // -1 if the program has closed it.
  int descriptor() const;

 private:
  void check_room(std::uint64_t bytes, std::uint32_t ranks);

  int descriptor_;  // Not a Descriptor, since its number may have become one of the program's.
  dev_t device_;
  ino_t inode_;
  std::uint64_t size_ = 0;
  std::uint64_t first_free_bytes_ = 0;
  bool was_shortened_ = false;
};

}  // namespace waitscope::trace
