#include "mpit_plugin/world.h"

#include <cstdlib>
#include <optional>

#include "aggregator/merge/tree.h"
#include "aggregator/profile/run_rows.h"
#include "mpit_plugin/library.h"
#include "mpit_plugin/mpi_t/hooks.h"
#include "mpit_plugin/operation.h"
#include "mpit_plugin/qmpi.h"
#include "mpit_plugin/roll_call.h"
#include "mpit_plugin/silence.h"
#include "mpit_plugin/transport.h"
#include "runtime/job.h"
#include "runtime/runtime.h"
#include "support/contain.h"
#include "support/options.h"
#include "support/words.h"

namespace waitscope::mpi {
namespace {

// Not an optional: it must outlast static destructors, from which programs call MPI_Finalize.
alignas(MpiTransport) constinit std::byte transport_memory[sizeof(MpiTransport)];
constinit MpiTransport* transport = nullptr;
constinit bool is_exiting = false;
constinit bool needs_silence = false;

#ifdef MPI_SESSION_NULL
constinit std::optional<MPI_Session> own_session;
#endif

MPI_Group open_world([[maybe_unused]] bool from_session) {
  MPI_Group world = MPI_GROUP_NULL;
#ifdef MPI_SESSION_NULL
  if (from_session) {
    PMPI(Session_init)(MPI_INFO_NULL, MPI_ERRORS_RETURN, &own_session.emplace());
    PMPI(Group_from_session_pset)(*own_session, "mpi://WORLD", &world);
    return world;
  }
#endif
  PMPI(Comm_group)(MPI_COMM_WORLD, &world);
  return world;
}

// MPI_Comm_dup would match the first collective of a rank that lacks the tool, and change its data.
// What these send can match nothing of the program's.
MPI_Comm make_own_communicator(MPI_Group world, [[maybe_unused]] bool from_session) {
  MPI_Comm own = MPI_COMM_NULL;
#ifdef MPI_SESSION_NULL
  if (from_session) {
    PMPI(Comm_create_from_group)(world, "waitscope", MPI_INFO_NULL, MPI_ERRORS_RETURN, &own);
    return own;
  }
#endif
  constexpr int kTag = 22355;
  if constexpr (kIsOpenMpi) {
    // Open MPI sends with the caller's tag, which MPI_ANY_TAG matches unless it is negative. Only
    // the function behind MPI_Comm_create_group takes such a tag.
    const OwnCall<decltype(PMPI_Comm_create_group)> create{find_symbol("ompi_comm_create_group")};
    create(MPI_COMM_WORLD, world, -kTag, &own);
  } else {
    PMPI(Comm_create_group)(MPI_COMM_WORLD, world, kTag, &own);
  }
  return own;
}

void describe_library() {
  // Other builds of the same ABI may write more than ours says.
  std::string text(4 * MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  PMPI(Get_library_version)(text.data(), &length);
  needs_silence = can_hang_after_last_message(text.c_str());
  std::string version;
  for (const std::string& word : split(text.substr(0, text.find_first_of({"\n,\0", 3})), " \t")) {
    if (word != "Version:") version += (version.empty() ? "" : " ") + word;
  }
  runtime::describe("libraries", "MPI", version);
  runtime::describe("libraries", "MPI interface", qmpi_is_active() ? "QMPI" : "PMPI");
  for (const char* name : {"MPI_Init", "MPI_Finalize", "MPI_Send", "MPI_Barrier"}) {
    if (qmpi_is_active() || (!is_defined_ahead(name) && !is_defined_behind(name))) continue;
    runtime::notice("mpi-other-tool",
                    "Another PMPI tool is loaded too. Both count each call that it passes on under "
                    "the same name, and the times may include its work.");
  }
}

}  // namespace

void begin_world_job(bool from_session) noexcept {
  int rank = 0;
  int size = 1;
  {
    const record::ToolScope scope;
    const MPI_Group world = open_world(from_session);
    PMPI(Group_rank)(world, &rank);
    PMPI(Group_size)(world, &size);
    begin_world(world);
    world_phase = Phase::kRunning;
    std::atexit([] { is_exiting = true; });
    int thread_level = MPI_THREAD_MULTIPLE;
    if (!from_session) {
      PMPI(Query_thread)(&thread_level);
      add_predefined_communicators();
    }
    threads_may_overlap.set(thread_level == MPI_THREAD_MULTIPLE);
    runtime::set_measured(profile::topic::kMpi);
    contain("describing MPI", describe_library);
    if (runtime::options().merge && size > 1) {
      const RollCall roll_call(rank, size);
      const MPI_Comm own = make_own_communicator(world, from_session);
      if (own != MPI_COMM_NULL) transport = new (transport_memory) MpiTransport(own, rank, size);
    }
  }
  mpi_t::after_init(!from_session);
  runtime::begin_job(rank, size, transport);
}

void end_world_job() noexcept {
  if (!world_is_running()) return;
  mpi_t::before_finalize();
  runtime::end_job();
  // MPICH 5 takes leave of its launcher in an exit handler. If MPI_Finalize comes after that, the
  // first rank to end has the others killed, so none may end before the reports are written.
  if (transport == nullptr ? is_exiting : merge::is_true_anywhere(*transport, is_exiting)) {
    runtime::report_job();
    if (transport != nullptr) merge::broadcast(*transport, {});
  }
  world_phase = Phase::kAfter;
  if (transport != nullptr) {
    if (needs_silence) fall_silent(*transport);
    transport->close();
  }
  end_world();
#ifdef MPI_SESSION_NULL
  if (own_session) PMPI(Session_finalize)(&*own_session);
#endif
}

}  // namespace waitscope::mpi
