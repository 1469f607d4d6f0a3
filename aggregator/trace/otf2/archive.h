#pragma once

#include <otf2/otf2.h>

#include <string>

namespace waitscope::trace::otf2 {

[[noreturn]] void throw_otf2_error(OTF2_ErrorCode code);

inline void check(OTF2_ErrorCode code) {
  if (code != OTF2_SUCCESS) throw_otf2_error(code);
}

template <typename Handle>
Handle* checked(Handle* handle) {
  if (handle == nullptr) throw_otf2_error(OTF2_ERROR_FILE_INTERACTION);
  return handle;
}

// An archive in a folder of its own, from which whole files are moved into the run's trace. So the
// ranks need not talk while they write, and a reader never meets half a file.
class ScratchArchive {
 public:
  ScratchArchive(const std::string& run_directory, const std::string& name,
                 std::uint64_t definition_chunk_bytes = OTF2_CHUNK_SIZE_MIN);
  ScratchArchive(const ScratchArchive&) = delete;
  ~ScratchArchive();

  OTF2_Archive* get() const { return archive_; }
  // Closes it, and moves the locations' files.
  void deliver_locations();
  // After that, for the global definitions and the anchor.
  void deliver_anchor();

 private:
  std::string run_directory_;
  std::string path_;
  OTF2_Archive* archive_;
};

// The folder of the locations' files.
std::string trace_folder(const std::string& run_directory);

void remove_trace(const std::string& run_directory);

}  // namespace waitscope::trace::otf2
