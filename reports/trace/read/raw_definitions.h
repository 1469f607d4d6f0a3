#pragma once

#include <otf2/otf2.h>

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace waitscope::trace {

// The global definitions as the archive has them: in any order, and referring to each other.
struct RawDefinitions {
  explicit RawDefinitions(OTF2_Reader* reader);

  struct Process {
    OTF2_SystemTreeNodeRef host;
  };
  struct Location {
    OTF2_StringRef name;
    std::uint64_t events;
    OTF2_LocationGroupRef process;
  };
  struct Region {
    OTF2_StringRef name, linkage_name, file;
    OTF2_RegionRole role;
    OTF2_Paradigm paradigm;
    std::uint32_t line;
  };
  struct Group {
    OTF2_Paradigm paradigm;
    bool is_self, has_global_members;
    std::vector<std::uint64_t> members;
    OTF2_StringRef name;
  };
  struct Communicator {
    OTF2_StringRef name;
    OTF2_GroupRef group, other_group;
  };
  struct Metric {
    OTF2_StringRef name, unit;
    OTF2_MetricMode mode;
  };

  // Empty for one that is not defined.
  const std::string& text(OTF2_StringRef ref) const;

  std::uint64_t ticks_per_second = 0, first_tick = 0, ticks = 0, unix_ns = 0;
  std::unordered_map<OTF2_StringRef, std::string> strings;
  std::map<OTF2_AttributeRef, OTF2_StringRef> attributes;
  std::map<OTF2_SystemTreeNodeRef, OTF2_StringRef> hosts;
  std::map<OTF2_LocationGroupRef, Process> processes;
  std::map<OTF2_LocationRef, Location> threads;
  std::map<OTF2_RegionRef, Region> regions;
  std::map<OTF2_Paradigm, std::vector<OTF2_LocationRef>> worlds;  // What groups' members index.
  std::map<OTF2_GroupRef, Group> groups;
  std::map<OTF2_CommRef, Communicator> communicators;
  std::map<OTF2_RmaWinRef, OTF2_CommRef> windows;
  std::map<OTF2_MetricMemberRef, Metric> metrics;
  std::map<OTF2_MetricRef, std::vector<OTF2_MetricMemberRef>> metric_classes;
};

}  // namespace waitscope::trace
