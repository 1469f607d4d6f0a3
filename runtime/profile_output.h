#pragma once

#include <optional>
#include <string>

#include "support/file.h"

namespace waitscope::runtime {

// Where rank 0 streams the final profile: the run directory, or memory if that fails, so that the
// summary can still be printed.
class ProfileOutput {
 public:
  explicit ProfileOutput(const std::string& directory);

  // Throws only if memory fails too.
  void write(std::string_view bytes);
  void finish();

  bool is_on_disk() const { return file_.has_value(); }
  // From which another process can read it, while this object lives.
  const std::string& path() const { return path_; }

 private:
  template <typename Step>
  void on_disk_or_else_in_memory(Step step);
  void move_to_memory();

  std::string path_;
  std::optional<PendingFile> file_;
  Descriptor memory_;
  std::size_t bytes_written_ = 0;
};

}  // namespace waitscope::runtime
