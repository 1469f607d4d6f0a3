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
      communicators_.push_back(
          {fmt::format("OpenMP team {} of rank {}", row.ref, rank), OTF2_PARADIGM_OPENMP, id});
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
      communicators_.push_back({names[row.id], OTF2_PARADIGM_MPI, row.peers});
    });
    put(refs.communicators, row.ref, ref);
    if (!row.is_inter) continue;
    communicators_[ref].sides[row.peers].push_back(rank);
  }
  add_teams(rank, part, refs);
  for (const WindowRefRow& row : part.rows<WindowRefRow>()) {
    const OTF2_CommRef communicator = refs.communicators.at(row.communicator);
    put(refs.windows, row.ref,
        window_refs_.of(row.id, [&](std::uint32_t) { windows_.push_back(communicator); }));
  }
  return refs;
}

// With records from one side alone, that side is known only by the ranks that made them.
CommunicatorDefinitions::Members CommunicatorDefinitions::other_side(
    const Communicator& inter) const {
  const auto other = std::ranges::find_if(
      inter.sides, [&](const auto& side) { return side.first != inter.group; });
  return other != inter.sides.end() ? groups_.at(other->first) : inter.sides.at(inter.group);
}

void CommunicatorDefinitions::write(GlobalWriter& writer) const {
  Numbering group_refs;
  const auto group = [&](Id id, OTF2_GroupType type, OTF2_Paradigm paradigm, const Members& members,
                         const std::string& name = "",
                         OTF2_GroupFlag flags = OTF2_GROUP_FLAG_NONE) {
    return group_refs.of(id, [&](std::uint32_t ref) {
      writer.write(OTF2_GlobalDefWriter_WriteGroup, ref, writer.text(name), type, paradigm, flags,
                   members.size(), members.data());
    });
  };
  const auto group_of = [&](const Communicator& communicator) {
    const Members& members = groups_.at(communicator.group);
    if (!communicator.sides.empty()) {
      Members both = other_side(communicator);
      const std::string name = fmt::format("{}{}", kBothSidesName, both.size());
      both.insert(both.end(), members.begin(), members.end());
      return group(combine(communicator.group, group_refs.size()), OTF2_GROUP_TYPE_COMM_GROUP,
                   OTF2_PARADIGM_MPI, both, name, OTF2_GROUP_FLAG_GLOBAL_MEMBERS);
    }
    // MPI_COMM_SELF is one communicator for all ranks.
    if (communicator.paradigm == OTF2_PARADIGM_MPI && first_threads_.size() > 1 &&
        members.size() == 1) {
      return group(id_of("self"), OTF2_GROUP_TYPE_COMM_SELF, OTF2_PARADIGM_MPI, {});
    }
    return group(communicator.group, OTF2_GROUP_TYPE_COMM_GROUP, communicator.paradigm, members);
  };
  group(id_of("ranks"), OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, first_threads_);
  group(id_of("threads"), OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_OPENMP, all_threads_);
  for (OTF2_CommRef ref = 0; ref < communicators_.size(); ++ref) {
    writer.write(OTF2_GlobalDefWriter_WriteComm, ref, writer.text(communicators_[ref].name),
                 group_of(communicators_[ref]), OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
  }
  for (OTF2_RmaWinRef ref = 0; ref < windows_.size(); ++ref) {
    writer.write(OTF2_GlobalDefWriter_WriteRmaWin, ref, writer.text(fmt::format("window {}", ref)),
                 windows_[ref], OTF2_RMA_WIN_FLAG_CREATE_DESTROY_EVENTS);
  }
}

}  // namespace waitscope::trace::otf2
