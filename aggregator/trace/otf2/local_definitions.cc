#include "aggregator/trace/otf2/local_definitions.h"

#include "aggregator/profile/mpi_rows.h"

namespace waitscope::trace::otf2 {

namespace notes = record::notes;

std::uint32_t LocalDefinitions::region(Id node) {
  return regions_.of(node, [&](std::uint32_t ref) { region_rows_.push_back({ref, node}); });
}

std::uint32_t LocalDefinitions::team(std::span<const std::uint32_t> threads) {
  Id id = id_of("team");
  for (const std::uint32_t thread : threads) id = combine(id, thread);
  return communicators_.of(id, [&](std::uint32_t ref) {
    for (std::uint32_t i = 0; i < threads.size(); ++i) team_rows_.push_back({ref, i, threads[i]});
  });
}

std::uint32_t LocalDefinitions::window(Id id, std::uint32_t communicator) {
  return windows_.of(id,
                     [&](std::uint32_t ref) { window_rows_.push_back({ref, id, communicator}); });
}

std::uint32_t LocalDefinitions::file(Id id) {
  return files_.of(id, [&](std::uint32_t ref) { file_rows_.push_back({ref, id}); });
}

std::uint32_t LocalDefinitions::metric(std::span<const notes::Count> counts) {
  Id id = 0;
  for (const notes::Count& count : counts) id = combine(id, count.event);
  return metrics_.of(id, [&](std::uint32_t ref) {
    for (std::uint32_t i = 0; i < counts.size(); ++i)
      metric_rows_.push_back({ref, i, counts[i].event});
  });
}

void LocalDefinitions::add_group(const notes::Group& group) {
  const std::uint32_t last =
      group.first + static_cast<std::uint32_t>(group.size - 1) * group.stride;
  groups_.try_emplace(group.id, Group{{group.id, group.size, group.first, group.stride},
                                      {},
                                      std::max(group.first, last) < profile::kOutsideWorld});
}

void LocalDefinitions::add_members(Id id, std::uint32_t first_index,
                                   std::span<const std::uint32_t> ranks) {
  Group& group = groups_[id];
  if (first_index != group.listed.size()) return;
  if (first_index == 0) group.is_in_job = true;
  for (const std::uint32_t rank : ranks) {
    if (group.listed.size() == group.row.size) return;
    group.listed.push_back(rank);
    group.is_in_job = group.is_in_job && rank < profile::kOutsideWorld;
  }
}

std::optional<std::uint32_t> LocalDefinitions::communicator(const notes::Communicator& note) {
  const auto group = groups_.find(note.peers);
  if (group == groups_.end() || !group->second.is_in_job) return std::nullopt;
  return communicators_.of(note.id, [&](std::uint32_t ref) {
    communicator_rows_.push_back({ref, note.id, note.peers, note.is_inter != 0});
    if (note.is_inter != 0) remote_groups_[ref] = &group->second;
  });
}

std::uint32_t LocalDefinitions::peer(std::uint32_t communicator, std::uint32_t rank) const {
  if (remote_groups_.empty()) return rank;
  const auto remote = remote_groups_.find(communicator);
  if (remote == remote_groups_.end() || rank >= remote->second->row.size) return rank;
  const auto& [row, listed, is_in_job] = *remote->second;
  return rank < listed.size() ? listed[rank] : row.first + rank * row.stride;
}

profile::Tables LocalDefinitions::tables() const {
  std::vector<GroupRow> groups;
  std::vector<GroupMemberRow> members;
  for (const auto& [id, group] : groups_) {
    if (!group.is_in_job) continue;
    groups.push_back(group.row);
    for (std::uint32_t i = 0; i < group.listed.size(); ++i)
      members.push_back({id, i, group.listed[i]});
  }
  profile::Tables tables;
  tables.add(groups);
  tables.add(members);
  tables.add(region_rows_);
  tables.add(communicator_rows_);
  tables.add(team_rows_);
  tables.add(window_rows_);
  tables.add(file_rows_);
  tables.add(metric_rows_);
  return tables;
}

}  // namespace waitscope::trace::otf2
