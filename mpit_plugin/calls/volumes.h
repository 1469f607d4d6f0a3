#pragma once

#include "mpit_plugin/operation.h"

// The sizes of a rank's significant buffers in each kind of collective. Arguments that MPI ignores
// may be anything, so none of them is ever looked at.
namespace waitscope::mpi {

// One count or datatype for all blocks, or an array with one for each.
template <typename Value>
struct PerBlock {
  Word word = 0;
  std::uint8_t item_size = 0;

  PerBlock() = default;
  PerBlock(Value value) : word(as_word(value)) {}
  template <typename Item>
  PerBlock(const Item* items)
    requires(!std::is_same_v<Item*, Value>)
      : word(word_of(items)), item_size(sizeof(Item)) {}

  Value operator[](int index) const {
    if (item_size == 0) return as<Value>(word);
    if constexpr (std::is_integral_v<Value>) {
      if (item_size == sizeof(int)) return as<const int*>(word)[index];
    }
    return as<const Value*>(word)[index];
  }

 private:
  static Word as_word(Value value) {
    if constexpr (std::is_pointer_v<Value>) {
      return word_of(value);
    } else {
      return static_cast<Word>(value);
    }
  }
};

struct Blocks {
  PerBlock<MPI_Count> counts;
  PerBlock<MPI_Datatype> types;
};

struct Buffers {
  Blocks out;
  Blocks in;  // Also the one description that both sides share, as in a reduction.
  const void* movable = nullptr;  // The address for which MPI_IN_PLACE may stand.
  int root = 0;
};

using VolumeRule = Volume(Communicator&, const Buffers&);

VolumeRule barrier_volume, broadcast_volume, reduce_volume, allreduce_volume, exscan_volume,
    reduce_scatter_volume, gather_volume, scatter_volume, allgather_volume, alltoall_volume,
    neighbour_allgather_volume, neighbour_alltoall_volume;

}  // namespace waitscope::mpi
