#pragma once

#include "reports/trace/read/otf2_input.h"
#include "reports/trace/read/translation.h"
#include "support/file.h"

namespace waitscope::trace {

// Reads locations with the OTF2 library, which keeps a descriptor and two chunks for each one that
// is open. When too many are, the rest of a further one is moved to a temporary file.
class Decoder {
 public:
  explicit Decoder(const Archive::Parts& archive);

  // Appends the events of `count` records at most. False at the location's end.
  bool read(std::uint32_t location, std::size_t count, std::vector<Event>& events);
  std::uint64_t records() const { return records_; }

 private:
  struct Source {
    Translation translation;
    OTF2_EvtReader* reader = nullptr;
    bool was_opened = false;
    std::uint64_t records = 0;
    std::uint64_t file_bytes = 0;
    std::uint64_t spill_at = 0;
    std::uint64_t spill_end = 0;
  };

  void open(Source& source);
  void read_local_definitions(const Location& location, const std::string& path);
  bool decode(Source& source, std::size_t count, std::vector<Event>& events);
  void spill(Source& source);
  void read_spilled(Source& source, std::size_t count, std::vector<Event>& events);

  const Archive::Parts& archive_;
  Otf2Reader reader_;
  std::unique_ptr<OTF2_EvtReaderCallbacks, decltype(&OTF2_EvtReaderCallbacks_Delete)> callbacks_;
  std::vector<Source> sources_;
  std::uint64_t records_ = 0;
  std::uint64_t open_count_ = 0;
  std::uint64_t most_open_ = 0;
  Descriptor spill_file_;
  std::uint64_t spill_size_ = 0;
  std::string bytes_;
};

}  // namespace waitscope::trace
