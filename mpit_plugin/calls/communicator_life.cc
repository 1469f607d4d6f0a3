#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/events.h"
#include "mpit_plugin/world.h"

namespace waitscope::mpi {

Word derive_communicator(Call& call, MPI_Comm parent, const MPI_Comm* made) {
  if (!call.begin()) return call.pass();
  const Communicator* communicator = measure_collective(call, parent);
  if (communicator != nullptr && *made != MPI_COMM_NULL) {
    add_child(*made, *communicator, call.function.region.name);
    mpi_t::communicator_begins(*made);
  }
  return call.finish();
}

Word join_communicator(Call& call, Id origin, const MPI_Comm* made, Peers peers) {
  if (!call.begin()) return call.pass();
  if (call.measure() && *made != MPI_COMM_NULL) {
    note_arrival(call, add_communicator(*made, origin, call.function.region.name, peers));
    mpi_t::communicator_begins(*made);
  }
  return call.finish();
}

// Threads may make several of one group at once, which only the parent or the tag tells apart.
Word join_group(Call& call, MPI_Comm parent, int tag, const MPI_Comm* made) {
  const Communicator* known = find_communicator(parent);
  return join_communicator(call, combine(known == nullptr ? 0 : known->id, tag), made);
}

Word join_named_group(Call& call, const char* tag, const MPI_Comm* made) {
  return join_communicator(call, id_of(tag == nullptr ? "" : tag), made);
}

Word find_parent(Call& call, const MPI_Comm* parent) {
  if (!call.begin()) return call.pass();
  if (call.measure() && *parent != MPI_COMM_NULL && find_communicator(*parent) == nullptr) {
    add_communicator(*parent, 0, call.function.region.name, Peers::kOutside);
  }
  return call.result;
}

Word name_communicator(Call& call, MPI_Comm comm, const char* name) {
  if (!call.begin()) return call.pass();
  if (call.measure()) rename(accepted(find_communicator(comm), comm), name);
  return call.result;
}

// Also where the call is not recorded: libraries free their communicators from callbacks.
Word free_communicator(Call& call, const MPI_Comm* comm) {
  const bool is_known = comm != nullptr && world_is_running() && find_communicator(*comm);
  if (is_known && *comm != MPI_COMM_WORLD && *comm != MPI_COMM_SELF) {
    mpi_t::communicator_ends(*comm);
    retire_communicator(*comm);
  }
  return plain(call);
}

}  // namespace waitscope::mpi
