#pragma once

#include "aggregator/profile/row.h"

// What a rank's events refer to, by the rank's own numbers. Rank 0 makes the definitions from all
// ranks' tables, and then removes them.
namespace waitscope::trace::otf2 {

inline constexpr std::uint32_t kSkippedAttributeRef = 0;
inline constexpr std::uint32_t kSequenceAttributeRef = 1;

inline std::string part_name(std::uint32_t rank) { return std::to_string(rank) + ".part"; }

struct PartRow {
  Id clock;
  bool is_cut;
  WAITSCOPE_TABLE(PartRow, "part", LEAST(clock), MOST(is_cut));
};

struct LocationRow {
  std::uint32_t thread;
  std::uint64_t events;
  std::uint64_t begin_ns;
  std::uint64_t end_ns;
  WAITSCOPE_TABLE(LocationRow, "locations", KEY(thread), SUM(events), LEAST(begin_ns),
                  MOST(end_ns));
};

struct RegionRefRow {
  std::uint32_t ref;
  Id node;
  WAITSCOPE_TABLE(RegionRefRow, "region_refs", KEY(ref), LEAST(node));
};

struct GroupRow {
  Id id;
  std::uint64_t size;
  std::uint32_t first;
  std::uint32_t stride;
  WAITSCOPE_TABLE(GroupRow, "groups", KEY(id), LEAST(size), LEAST(first), LEAST(stride));
};

// Of a group that is not evenly spaced.
struct GroupMemberRow {
  Id group;
  std::uint32_t index;
  std::uint32_t rank;
  WAITSCOPE_TABLE(GroupMemberRow, "group_members", KEY(group), KEY(index), LEAST(rank));
};

// Communicators and teams are numbered together.
struct CommunicatorRefRow {
  std::uint32_t ref;
  Id id;
  Id peers;
  bool is_inter;
  WAITSCOPE_TABLE(CommunicatorRefRow, "communicator_refs", KEY(ref), LEAST(id), LEAST(peers),
                  LEAST(is_inter));
};

struct TeamRefRow {
  std::uint32_t ref;
  std::uint32_t number;
  std::uint32_t thread;
  WAITSCOPE_TABLE(TeamRefRow, "team_refs", KEY(ref), KEY(number), LEAST(thread));
};

struct WindowRefRow {
  std::uint32_t ref;
  Id id;
  std::uint32_t communicator;
  WAITSCOPE_TABLE(WindowRefRow, "window_refs", KEY(ref), LEAST(id), LEAST(communicator));
};

struct FileRefRow {
  std::uint32_t ref;
  Id file;
  WAITSCOPE_TABLE(FileRefRow, "file_refs", KEY(ref), LEAST(file));
};

struct MetricRefRow {
  std::uint32_t ref;
  std::uint32_t index;
  Id event;
  WAITSCOPE_TABLE(MetricRefRow, "metric_refs", KEY(ref), KEY(index), LEAST(event));
};

}  // namespace waitscope::trace::otf2
