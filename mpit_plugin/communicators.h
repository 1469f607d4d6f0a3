#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "mpit_plugin/groups.h"
#include "mpit_plugin/handle_table.h"

namespace waitscope::mpi {

// The neighbours in a process topology. A Cartesian one has gaps at its edges.
struct Neighbours {
  int sources = -1;  // Until they are first needed.
  int destinations = 0;
  std::uint64_t absent = 0;

  bool is_absent(int index) const { return index < 64 && (absent >> index & 1) != 0; }
};

// It outlives its handle, since requests may. Past a few thousand, records are used again.
struct Communicator {
  MPI_Comm handle{};
  const Group* peers = &kUnknownGroup;  // The remote group, for an intercommunicator.
  Id id = profile::kOtherCommunicators;
  Relaxed<std::uint64_t> sequence;
  int rank = 0;
  int local_size = 0;
  int peer_count = 0;
  bool is_inter = false;
  bool is_freed = false;
  bool is_reusable = false;
  Neighbours neighbours;
  std::string_view created_by;
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  Communicator* older = nullptr;
  Communicator* next_spare = nullptr;

  std::uint32_t size() const { return local_size + (is_inter ? peer_count : 0); }
  Id id_for_totals() const { return is_reusable ? profile::kOtherCommunicators : id; }
};

inline constinit HandleTable<MPI_Comm, Relaxed<Communicator*>> communicators;

// Null for one that was made unseen, and for a bad handle, about which MPI must not be asked.
[[gnu::always_inline]] inline Communicator* find_communicator(MPI_Comm handle) {
  const auto* known = communicators.find(handle);
  return known == nullptr ? nullptr : known->acquire();
}

// MPICH 4.0, if asked, takes the processes of another world for those with the same ranks in ours.
enum class Peers : std::uint8_t { kAsked, kOutside };

// All members give the same `origin`. With the members and the number of communicators that had
// both before, it makes the id, so the ranks agree on that without talking.
Communicator& add_communicator(MPI_Comm handle, Id origin, std::string_view created_by,
                               Peers peers = Peers::kAsked);
// For a collective of `parent` that has made a communicator.
void add_child(MPI_Comm handle, const Communicator& parent, std::string_view created_by);
// The same for MPI_Comm_idup, whose result cannot be asked about yet.
void add_duplicate(MPI_Comm handle, const Communicator& parent, std::string_view created_by);
void add_predefined_communicators();

// For a handle that MPI has just accepted, where `found` is what find_communicator gave.
[[gnu::always_inline]] inline Communicator& accepted(Communicator* found, MPI_Comm handle) {
  return found != nullptr ? *found : add_communicator(handle, 0, {});
}

void rename(Communicator& communicator, std::string_view name);
// Before MPI frees the handle, which another thread may then get at once.
void retire_communicator(MPI_Comm handle);

const Neighbours& neighbours_in(Communicator& communicator);

// Without their totals.
std::vector<profile::CommunicatorRow> describe_communicators();

}  // namespace waitscope::mpi
