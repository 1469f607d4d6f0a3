#pragma once

#include <optional>
#include <span>
#include <vector>

#include "aggregator/profile/tables.h"
#include "aggregator/record/trace_notes.h"
#include "aggregator/trace/otf2/numbering.h"
#include "aggregator/trace/otf2/part_rows.h"

namespace waitscope::trace::otf2 {

// Gives one rank's numbers to whatever its events refer to.
class LocalDefinitions {
 public:
  std::uint32_t region(Id node);
  std::uint32_t team(std::span<const std::uint32_t> threads);
  std::uint32_t window(Id id, std::uint32_t communicator);
  std::uint32_t file(Id id);
  std::uint32_t metric(std::span<const record::notes::Count> counts);

  void add_group(const record::notes::Group& group);
  void add_members(Id group, std::uint32_t first_index, std::span<const std::uint32_t> ranks);
  // Empty if it reaches outside the job, for which OTF2 has no words.
  std::optional<std::uint32_t> communicator(const record::notes::Communicator& communicator);
  // A rank as the program named it, as the trace does.
  std::uint32_t peer(std::uint32_t communicator, std::uint32_t rank) const;

  profile::Tables tables() const;

 private:
  struct Group {
    GroupRow row;
    std::vector<std::uint32_t> listed;
    bool is_in_job;
  };

  Numbering regions_, communicators_, windows_, files_, metrics_;
  std::unordered_map<Id, Group> groups_;
  std::unordered_map<std::uint32_t, const Group*> remote_groups_;
  std::vector<RegionRefRow> region_rows_;
  std::vector<CommunicatorRefRow> communicator_rows_;
  std::vector<TeamRefRow> team_rows_;
  std::vector<WindowRefRow> window_rows_;
  std::vector<FileRefRow> file_rows_;
  std::vector<MetricRefRow> metric_rows_;
};

}  // namespace waitscope::trace::otf2
