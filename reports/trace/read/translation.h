#pragma once

#include <otf2/otf2.h>

#include <unordered_map>

#include "reports/trace/read/archive_parts.h"

namespace waitscope::trace {

// Turns the records of one location into events. It is the user data of subscribe()'s callbacks.
struct Translation {
  const Archive::Parts& archive;
  const Location& location;
  std::vector<Event>* events = nullptr;
  std::uint64_t latest_ns = 0;
  bool is_in_task = false;      // An explicit one.
  const char* fault = nullptr;  // Why a callback has stopped the reading.
  std::unordered_map<std::uint32_t, bool> is_in_first_group;  // By inter-communicator.
  std::unordered_map<OTF2_IoHandleRef, bool> is_writing;
};

void subscribe(OTF2_EvtReaderCallbacks* to);

}  // namespace waitscope::trace
