#include "mpit_plugin/calls/volumes.h"

#include "mpit_plugin/datatypes.h"

namespace waitscope::mpi {
namespace {

[[gnu::always_inline]] inline std::uint64_t one(const Blocks& blocks, int index = 0) {
  return bytes_of(blocks.counts[index], blocks.types[index]);
}

std::uint64_t all(const Blocks& blocks, int count) {
  if (count <= 0) return 0;
  if (blocks.counts.item_size == 0) return count * one(blocks);
  std::uint64_t sum = 0;
  if (blocks.types.item_size != 0) {
    for (int i = 0; i < count; ++i) sum += one(blocks, i);
    return sum;
  }
  for (int i = 0; i < count; ++i) sum += blocks.counts[i];
  return bytes_of(sum, blocks.types[0]);
}

std::uint64_t all_present(const Blocks& blocks, int count, const Neighbours& neighbours) {
  if (neighbours.absent == 0) return all(blocks, count);
  std::uint64_t sum = 0;
  for (int i = 0; i < count; ++i) sum += neighbours.is_absent(i) ? 0 : one(blocks, i);
  return sum;
}

bool is_in_place(const Buffers& buffers) { return buffers.movable == MPI_IN_PLACE; }

bool is_root(const Communicator& group, const Buffers& buffers) {
  return buffers.root == (group.is_inter ? MPI_ROOT : group.rank);
}

// On an intercommunicator, the root's own group gives and takes nothing.
bool has_own_block(const Communicator& group, const Buffers& buffers) {
  if (group.is_inter) return buffers.root != MPI_ROOT && buffers.root != MPI_PROC_NULL;
  return !is_root(group, buffers) || !is_in_place(buffers);
}

}  // namespace

Volume barrier_volume(Communicator&, const Buffers&) { return {}; }

Volume broadcast_volume(Communicator& group, const Buffers& buffers) {
  if (is_root(group, buffers)) return {.sent = one(buffers.in)};
  return {.received = has_own_block(group, buffers) ? one(buffers.in) : 0};
}

Volume reduce_volume(Communicator& group, const Buffers& buffers) {
  return {has_own_block(group, buffers) ? one(buffers.in) : 0,
          is_root(group, buffers) ? one(buffers.in) : 0};
}

Volume allreduce_volume(Communicator&, const Buffers& buffers) {
  const std::uint64_t bytes = one(buffers.in);
  return {bytes, bytes};
}

Volume exscan_volume(Communicator& group, const Buffers& buffers) {
  return {one(buffers.in), group.rank == 0 ? 0 : one(buffers.in)};
}

Volume reduce_scatter_volume(Communicator& group, const Buffers& buffers) {
  return {all(buffers.in, group.local_size), one(buffers.in, group.rank)};
}

Volume gather_volume(Communicator& group, const Buffers& buffers) {
  return {has_own_block(group, buffers) ? one(buffers.out) : 0,
          is_root(group, buffers) ? all(buffers.in, group.peer_count) : 0};
}

Volume scatter_volume(Communicator& group, const Buffers& buffers) {
  return {is_root(group, buffers) ? all(buffers.out, group.peer_count) : 0,
          has_own_block(group, buffers) ? one(buffers.in) : 0};
}

Volume allgather_volume(Communicator& group, const Buffers& buffers) {
  return {is_in_place(buffers) ? one(buffers.in, group.rank) : one(buffers.out),
          all(buffers.in, group.peer_count)};
}

Volume alltoall_volume(Communicator& group, const Buffers& buffers) {
  const std::uint64_t received = all(buffers.in, group.peer_count);
  return {is_in_place(buffers) ? received : all(buffers.out, group.peer_count), received};
}

Volume neighbour_allgather_volume(Communicator& group, const Buffers& buffers) {
  const Neighbours& neighbours = neighbours_in(group);
  const bool is_heard = neighbours.destinations > std::popcount(neighbours.absent);
  return {is_heard ? one(buffers.out) : 0, all_present(buffers.in, neighbours.sources, neighbours)};
}

Volume neighbour_alltoall_volume(Communicator& group, const Buffers& buffers) {
  const Neighbours& neighbours = neighbours_in(group);
  return {all_present(buffers.out, neighbours.destinations, neighbours),
          all_present(buffers.in, neighbours.sources, neighbours)};
}

}  // namespace waitscope::mpi
