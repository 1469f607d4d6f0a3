#include "aggregator/trace/otf2/communicator_definitions.h"

#include <fmt/core.h>

#include <algorithm>

#include "aggregator/profile/mpi_rows.h"
#include "aggregator/trace/conventions.h"
#include "aggregator/trace/otf2/part_rows.h"

namespace waitscope::trace::otf2 {
namespace {

void put(std::vector<std::uint32_t>& refs, std::uint32_t own, std::uint32_t global) {
  refs.resize(std::max<std::size_t>(refs.size(), own + 1));
  refs[own] = global;
}

}  // namespace

void CommunicatorDefinitions::add_groups(const profile::Tables& part) {
  for (const GroupRow& row : part.rows<GroupRow>()) {
    const auto [group, is_new] = groups_.try_emplace(row.id);
    for (std::uint32_t i = 0; is_new && i < row.size; ++i) {
      group->second.push_back(row.first + i * row.stride);
    }
  }
  for (const GroupMemberRow& row : part.rows<GroupMemberRow>()) {
    groups_.at(row.group).at(row.index) = row.rank;
  }
}

void CommunicatorDefinitions::add_teams(std::uint32_t rank, const profile::Tables& part,
                                        Refs& refs) {
  std::unordered_map<std::uint32_t, std::uint64_t> positions;
  for (const LocationRow& row : part.rows<LocationRow>()) {
    positions[row.thread] = all_threads_.size();
    all_threads_.push_back(location_of(rank, row.thread));
  }
  for (const TeamRefRow& row : part.rows<TeamRefRow>()) {
    const Id id = combine(combine(id_of("team"), rank), row.ref);
    groups_[id].push_back(positions.at(row.thread));
    put(refs.communicators, row.ref, communicator_refs_.of(id, [&](std::uint32_t) {
      communicators_.push_back({fmt::format("OpenMP team {} of rank {}", row.ref, rank),
                                OTF2_PARADIGM_OPENMP,
                                false,
                                {},
                                id});
    }));
  }
}

CommunicatorDefinitions::Refs CommunicatorDefinitions::add_rank(std::uint32_t rank,
                                                                const profile::Tables& part,
                                                                const profile::Tables& figures) {
  Refs refs;
  first_threads_.push_back(location_of(rank, 0));
  add_groups(part);
  std::unordered_map<Id, std::string> names;
  for (const auto& row : figures.rows<profile::CommunicatorRow>()) {
    names[row.id] = row.name.empty() ? row.created_by : row.name;
  }
  for (const CommunicatorRefRow& row : part.rows<CommunicatorRefRow>()) {
    const std::uint32_t ref = communicator_refs_.of(row.id, [&](std::uint32_t) {
      communicators_.push_back({names[row.id], OTF2_PARADIGM_MPI, row.is_inter, {}, row.peers});
    });
    put(refs.communicators, row.ref, ref);
    if (!row.is_inter) continue;
    Members& side = communicators_[ref].sides[row.peers];
    side.resize(std::max<std::size_t>(side.size(), row.own_rank + 1), rank);
    side[row.own_rank] = rank;
  }
  add_teams(rank, part, refs);
  for (const WindowRefRow& row : part.rows<WindowRefRow>()) {
    const OTF2_CommRef communicator = refs.communicators.at(row.communicator);
    put(refs.windows, row.ref,
        window_refs_.of(row.id, [&](std::uint32_t) { windows_.push_back(communicator); }));
  }
  return refs;
}

void CommunicatorDefinitions::write(GlobalWriter& writer) const {
  Numbering group_refs;
  const auto group = [&](Id id, OTF2_GroupType type, OTF2_Paradigm paradigm,
                         const Members& members) {
    return group_refs.of(id, [&](std::uint32_t ref) {
      writer.write(OTF2_GlobalDefWriter_WriteGroup, ref, writer.text(""), type, paradigm,
                   OTF2_GROUP_FLAG_NONE, members.size(), members.data());
    });
  };
  const auto subgroup = [&](Id id, OTF2_Paradigm paradigm) {
    return group(id, OTF2_GROUP_TYPE_COMM_GROUP, paradigm, groups_.at(id));
  };
  group(id_of("ranks"), OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, first_threads_);
  group(id_of("threads"), OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_OPENMP, all_threads_);

  for (OTF2_CommRef ref = 0; ref < communicators_.size(); ++ref) {
    const auto& [name, paradigm, is_inter, sides, members] = communicators_[ref];
    if (is_inter) {
      // With records from one side alone, that side is known only by the ranks that made them.
      const auto other = std::ranges::find_if(
          sides, [id = members](const auto& side) { return side.first != id; });
      const OTF2_GroupRef first = other != sides.end()
                                      ? subgroup(other->first, paradigm)
                                      : group(combine(members, ref), OTF2_GROUP_TYPE_COMM_GROUP,
                                              paradigm, sides.at(members));
      writer.write(OTF2_GlobalDefWriter_WriteInterComm, ref, writer.text(name), first,
                   subgroup(members, paradigm), OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
      continue;
    }
    // MPI_COMM_SELF is one communicator for all ranks.
    const bool is_self = paradigm == OTF2_PARADIGM_MPI && first_threads_.size() > 1 &&
                         groups_.at(members).size() == 1;
    writer.write(OTF2_GlobalDefWriter_WriteComm, ref, writer.text(name),
                 is_self ? group(id_of("self"), OTF2_GROUP_TYPE_COMM_SELF, paradigm, {})
                         : subgroup(members, paradigm),
                 OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
  }
  for (OTF2_RmaWinRef ref = 0; ref < windows_.size(); ++ref) {
    writer.write(OTF2_GlobalDefWriter_WriteRmaWin, ref, writer.text(fmt::format("window {}", ref)),
                 windows_[ref], OTF2_RMA_WIN_FLAG_NONE);
  }
}

}  // namespace waitscope::trace::otf2
