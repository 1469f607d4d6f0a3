#include "mpit_plugin/communicators.h"

#include <utility>

#include "aggregator/record/id_table.h"
#include "mpit_plugin/library.h"
#include "mpit_plugin/world.h"

namespace waitscope::mpi {
namespace {

using record::Need;

constexpr std::size_t kMostKept = 2048;

constinit std::mutex mutex;
constinit record::Arena arena;
constinit record::IdTable<std::uint64_t> times_made;
constinit Communicator* newest = nullptr;
constinit Communicator* spare = nullptr;
constinit std::size_t record_count = 0;
constinit Communicator unknown;

struct Shape {
  const Group* peers = &kUnknownGroup;
  Id members = 0;
  int rank = 0;
  int local_size = 0;
  int peer_count = 0;
  int is_inter = 0;
};

Shape ask_shape(MPI_Comm handle) {
  Shape shape;
  MPI_Group group;
  PMPI(Comm_rank)(handle, &shape.rank);
  PMPI(Comm_size)(handle, &shape.local_size);
  PMPI(Comm_test_inter)(handle, &shape.is_inter);
  PMPI(Comm_group)(handle, &group);
  shape.peers = &group_of(group);
  shape.peer_count = shape.local_size;
  shape.members = shape.peers->id;
  if (shape.is_inter == 0) return shape;
  PMPI(Comm_remote_size)(handle, &shape.peer_count);
  PMPI(Comm_remote_group)(handle, &group);
  shape.peers = &group_of(group);
  shape.members += shape.peers->id;  // The same from both sides.
  return shape;
}

Communicator* take_record() {
  if (spare != nullptr) return std::exchange(spare, spare->next_spare);
  auto* record = arena.make<Communicator>(Need::kEssential);
  if (record == nullptr) return nullptr;
  record->is_reusable = ++record_count > kMostKept;
  record->older = std::exchange(newest, record);
  return record;
}

Communicator& add(MPI_Comm handle, Id id, const Shape& shape, std::string_view created_by) {
  retire_communicator(handle);
  const record::ToolScope scope;
  const std::scoped_lock lock(mutex);
  auto* entry = communicators.find_or_add(handle);
  Communicator* record = entry == nullptr ? nullptr : take_record();
  if (record == nullptr) return unknown;
  record->handle = handle;
  record->peers = shape.peers;
  record->id = id;
  record->sequence.set(0);
  record->rank = shape.rank;
  record->local_size = shape.local_size;
  record->peer_count = shape.peer_count;
  record->is_inter = shape.is_inter != 0;
  record->is_freed = false;
  record->neighbours = {};
  record->created_by = created_by;
  record->name[0] = '\0';
  entry->publish(record);
  return *record;
}

Id numbered(Id kind) {
  const record::ToolScope scope;
  const std::scoped_lock lock(mutex);
  std::uint64_t* count = times_made.find_or_add(arena, Need::kSite, kind);
  return combine(kind, count == nullptr ? 0 : (*count)++);
}

Id child_of(const Communicator& parent) { return combine(parent.id, parent.sequence.get()); }

}  // namespace

Communicator& add_communicator(MPI_Comm handle, Id origin, std::string_view created_by,
                               Peers peers) {
  if (!world_is_running()) return unknown;
  Shape shape = ask_shape(handle);
  if (peers == Peers::kOutside) shape.peers = &kUnknownGroup;
  return add(handle, numbered(combine(origin, shape.members)), shape, created_by);
}

void add_child(MPI_Comm handle, const Communicator& parent, std::string_view created_by) {
  if (!world_is_running()) return;
  Shape shape = ask_shape(handle);
  if (shape.is_inter != 0 && parent.peers == &kUnknownGroup) shape.peers = &kUnknownGroup;
  // MPI_COMM_SELF has one id on all ranks, but its children differ in their members.
  add(handle, combine(child_of(parent), shape.members), shape, created_by);
}

void add_duplicate(MPI_Comm handle, const Communicator& parent, std::string_view created_by) {
  const Id id = child_of(parent);
  add(handle, parent.size() == 1 ? combine(id, parent.peers->id) : id,
      {parent.peers, 0, parent.rank, parent.local_size, parent.peer_count, parent.is_inter},
      created_by);
}

void add_predefined_communicators() {
  for (const auto& [handle, name] :
       {std::pair{MPI_COMM_WORLD, "MPI_COMM_WORLD"}, {MPI_COMM_SELF, "MPI_COMM_SELF"}}) {
    rename(add(handle, id_of(name), ask_shape(handle), {}), name);
  }
}

void rename(Communicator& communicator, std::string_view name) {
  const record::ToolScope scope;
  const std::scoped_lock lock(mutex);
  communicator.name[name.copy(communicator.name.data(), communicator.name.size() - 1)] = '\0';
}

void retire_communicator(MPI_Comm handle) {
  Communicator* record = find_communicator(handle);
  if (record == nullptr) return;
  const record::ToolScope scope;
  const std::scoped_lock lock(mutex);
  communicators.find(handle)->set(nullptr);
  record->is_freed = true;
  if (record->is_reusable) record->next_spare = std::exchange(spare, record);
}

const Neighbours& neighbours_in(Communicator& communicator) {
  Neighbours& found = communicator.neighbours;
  if (found.sources >= 0 || &communicator == &unknown) return found;
  const MPI_Comm handle = communicator.handle;
  int topology = MPI_UNDEFINED;
  int count = 0;
  PMPI(Topo_test)(handle, &topology);
  if (topology == MPI_DIST_GRAPH) {
    PMPI(Dist_graph_neighbors_count)(handle, &found.sources, &found.destinations, &count);
    return found;
  }
  if (topology == MPI_GRAPH) PMPI(Graph_neighbors_count)(handle, communicator.rank, &count);
  if (topology == MPI_CART) {
    PMPI(Cartdim_get)(handle, &count);
    count *= 2;
    for (int i = 0; i < count && i < 64; ++i) {
      int sides[2];
      PMPI(Cart_shift)(handle, i / 2, 1, &sides[0], &sides[1]);
      if (sides[i % 2] == MPI_PROC_NULL) found.absent |= std::uint64_t{1} << i;
    }
  }
  found.sources = found.destinations = count;
  return found;
}

std::vector<profile::CommunicatorRow> describe_communicators() {
  std::vector<profile::CommunicatorRow> rows;
  const std::scoped_lock lock(mutex);
  for (const Communicator* record = newest; record != nullptr; record = record->older) {
    if (record->is_reusable && record->is_freed) continue;
    rows.push_back({record->id, record->name.data(), std::string(record->created_by),
                    record->size(), record->is_inter, record->is_freed, record->sequence.get()});
  }
  if (record_count > kMostKept) rows.push_back({profile::kOtherCommunicators, "(others)"});
  return rows;
}

}  // namespace waitscope::mpi
