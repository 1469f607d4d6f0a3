#pragma once

#include <memory>
#include <string>
#include <vector>

#include "reports/trace/read/event.h"

namespace waitscope::trace {

// An OTF2 trace, of Waitscope or another tool. Everything here throws TraceError.
class Archive {
 public:
  explicit Archive(const std::string& anchor_path);
  ~Archive();

  const Definitions& definitions() const;

  struct Parts;
  const Parts& parts() const { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

// One pass over the events of any of an archive's locations. The OTF2 library trusts its
// input, so it runs in a process of its own.
class EventReader {
 public:
  explicit EventReader(const Archive& archive);
  ~EventReader();

  // Appends up to about `count` events, in order and with valid references. False with the last.
  bool read(std::uint32_t location, std::size_t count, std::vector<Event>& events);
  // The OTF2 records read so far, which Definitions::events counts too.
  std::uint64_t records() const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace waitscope::trace
