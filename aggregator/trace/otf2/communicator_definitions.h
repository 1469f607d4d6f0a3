#pragma once

#include <map>
#include <vector>

#include "aggregator/profile/tables.h"
#include "aggregator/trace/otf2/global_writer.h"
#include "aggregator/trace/otf2/numbering.h"

namespace waitscope::trace::otf2 {

// Joins the ranks' communicators, teams and windows.
class CommunicatorDefinitions {
 public:
  // The global number of each of the rank's own.
  struct Refs {
    std::vector<std::uint32_t> communicators;
    std::vector<std::uint32_t> windows;
  };

  // In the order of ranks. `figures` are the rank's tables in the profile.
  Refs add_rank(std::uint32_t rank, const profile::Tables& part, const profile::Tables& figures);
  void write(GlobalWriter& writer) const;

 private:
  using Members = std::vector<std::uint64_t>;

  struct Communicator {
    std::string name;
    OTF2_Paradigm paradigm;
    Id group;
    std::map<Id, Members> sides;  // Of an intercommunicator: the ranks that name each peer group.
  };

  Members other_side(const Communicator& inter) const;
  void add_groups(const profile::Tables& part);
  void add_teams(std::uint32_t rank, const profile::Tables& part, Refs& refs);

  Members first_threads_;
  Members all_threads_;
  std::unordered_map<Id, Members> groups_;
  Numbering communicator_refs_, window_refs_;
  std::vector<Communicator> communicators_;
  std::vector<OTF2_CommRef> windows_;
};

}  // namespace waitscope::trace::otf2
