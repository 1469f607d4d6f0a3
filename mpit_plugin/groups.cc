#include "mpit_plugin/groups.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <vector>

#include "aggregator/record/id_table.h"
#include "mpit_plugin/library.h"
#include "runtime/runtime.h"
#include "support/contain.h"

namespace waitscope::mpi {
namespace {

using record::Need;

constinit MPI_Group world_group{};
constinit std::mutex mutex;
constinit record::Arena arena;
constinit record::IdTable<Group> groups;

const Group* intern(Group group, const std::vector<int>& members) {
  const std::scoped_lock lock(mutex);
  if (const Group* known = groups.find(group.id)) return known;
  if (!members.empty()) {
    void* room = arena.allocate(members.size() * sizeof(std::uint32_t), Need::kSite);
    if (room == nullptr) return nullptr;
    std::ranges::copy(members, static_cast<std::uint32_t*>(room));
    group.listed = static_cast<std::uint32_t*>(room);
  }
  return groups.add(arena, Need::kSite, group.id, group);
}

const Group* translate(MPI_Group handle, std::uint32_t size) {
  Group group{.size = size, .first = 0, .stride = 1};
  int likeness = MPI_UNEQUAL;
  PMPI(Group_compare)(handle, world_group, &likeness);
  if (likeness == MPI_IDENT) {
    group.id = combine(0, size);
    return intern(group, {});
  }
  std::vector<int> ranks(size);
  std::vector<int> members(size);
  std::iota(ranks.begin(), ranks.end(), 0);
  PMPI(Group_translate_ranks)(handle, size, ranks.data(), world_group, members.data());
  std::ranges::replace(members, MPI_UNDEFINED, static_cast<int>(profile::kOutsideWorld));
  group.first = members.at(0);
  group.stride = members[size > 1 ? 1 : 0] - group.first;
  bool is_even = true;
  for (std::uint32_t i = 0; i < size; ++i) {
    group.id = combine(group.id + 1, members[i]);
    is_even = is_even && group.first + i * group.stride == static_cast<std::uint32_t>(members[i]);
  }
  if (is_even) members.clear();
  return intern(group, members);
}

}  // namespace

void begin_world(MPI_Group world) { world_group = world; }

void end_world() { PMPI(Group_free)(&world_group); }

const Group& group_of(MPI_Group handle) {
  const record::ToolScope scope;
  int size = 0;
  PMPI(Group_size)(handle, &size);
  const Group* group = nullptr;
  contain("reading a group", [&] { group = translate(handle, size); });
  PMPI(Group_free)(&handle);
  if (group != nullptr) return *group;
  runtime::notice("mpi-groups",
                  "For lack of memory, the peers of some messages are not known and are counted "
                  "as outside the job. Raise WAITSCOPE_MEMORY.");
  return kUnknownGroup;
}

}  // namespace waitscope::mpi
