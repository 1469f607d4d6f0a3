#pragma once

#include <vector>

#include "aggregator/profile/tables.h"
#include "aggregator/trace/otf2/global_writer.h"
#include "aggregator/trace/otf2/numbering.h"

namespace waitscope::trace::otf2 {

// Defines the ranks' files and counters. Each step gives the global numbers of the rank's own.
class ResourceDefinitions {
 public:
  ResourceDefinitions(GlobalWriter& writer, const profile::Tables& shared);

  // `figures` are the rank's tables in the profile.
  std::vector<std::uint32_t> add_files(const profile::Tables& part, const profile::Tables& figures);
  std::vector<std::uint32_t> add_metrics(const profile::Tables& part);

 private:
  GlobalWriter& writer_;
  std::unordered_map<Id, std::string> event_names_;
  Numbering files_, members_, metrics_;
  OTF2_IoHandleRef handle_count_ = 0;
};

}  // namespace waitscope::trace::otf2
