#include <unistd.h>

#include <atomic>

#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/library.h"
#include "mpit_plugin/qmpi.h"
#include "mpit_plugin/world.h"
#include "runtime/job.h"
#include "support/log.h"

// The job lasts from MPI_Init to MPI_Finalize or, if a session came first, until neither is left.
namespace waitscope::mpi {
namespace {

constinit std::atomic<bool> has_begun;
constinit std::atomic<int> users;
constinit bool began_with_session = false;
constinit bool has_world_model = false;
constinit bool is_finalised = false;
constinit Call* finalising = nullptr;

// As the loader would for a missing symbol: the program cannot go on without its MPI.
void require_mpi(Call& call) {
  if (call.target() != nullptr || find_library() != Library::kAbsent) return;
  log::error(
      "{} was called, but no MPI library is loaded. If the linker dropped it, link with "
      "-Wl,--no-as-needed.",
      call.function.region.name);
  _exit(127);
}

bool begin_use(Call& call, bool is_session) {
  const bool is_first = !has_begun.exchange(true);
  if (is_first) mpi_t::before_init();
  if (!call.measure()) {
    if (is_first) has_begun = false;
    return false;
  }
  ++users;
  if (is_first) {
    began_with_session = is_session;
    begin_world_job(is_session);
  } else if (is_session) {
    threads_may_overlap.set(true);
  }
  return true;
}

void end_in(Call& call) {
  const record::ScopedVisit visit(*call.thread, *call.node);
  end_world_job();
}

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. Libraries
// communicate from those callbacks, so the job ends in ours, which is the oldest.
int on_last_attribute(MPI_Comm, int, void*, void*) {
  if (finalising == nullptr) {
    end_world_job();
  } else if (!began_with_session || users == 0) {
    end_in(*finalising);
  }
  return MPI_SUCCESS;
}

void await_finalisation() {
  int key = MPI_KEYVAL_INVALID;
  const auto never_copy = [](MPI_Comm, int, void*, void*, void*, int* is_copied) {
    *is_copied = 0;
    return int{MPI_SUCCESS};
  };
  PMPI(Comm_create_keyval)(never_copy, on_last_attribute, &key, nullptr);
  PMPI(Comm_set_attr)(MPI_COMM_SELF, key, nullptr);
  PMPI(Comm_free_keyval)(&key);
}

}  // namespace

Word initialise(Call& call) {
  require_mpi(call);
  if (!call.begin_for_any_caller()) return call.pass();
  if (!begin_use(call, false) || !world_is_running()) return call.result;
  has_world_model = true;
  if (began_with_session) add_predefined_communicators();
  await_finalisation();
  return call.result;
}

Word finalise(Call& call) {
  if (finalising != nullptr || !has_world_model) return call.pass();
  if (!call.begin_for_any_caller()) {
    // As from an error handler. The job ends in our attribute's callback all the same.
    call.pass();
    if (!world_is_running()) runtime::report_job();
    return call.result;
  }
  has_world_model = false;
  --users;
  finalising = &call;
  call.pass();
  finalising = nullptr;
  is_finalised = true;
  // MPICH 4.0 deletes no attribute while a session is open, and the last one is the tool's own.
  if (began_with_session && users == 0 && world_is_running()) end_in(call);
  if (!world_is_running()) runtime::report_job();
  return call.result;
}

Word open_session(Call& call) {
  require_mpi(call);
  if (!call.begin_for_any_caller()) return call.pass();
  if (has_begun && !world_is_running() && users == 0) {
    const record::ToolScope scope;
    log::warn("MPI is started again after its last session ended; the profile ends with that one.");
  }
  begin_use(call, true);
  return call.result;
}

Word close_session(Call& call) {
  if (!call.begin_for_any_caller()) return call.pass();
  const bool was_running = world_is_running();
  if (!call.measure() || --users > 0 || !was_running) return call.result;
  // The tool's own session still holds MPI open.
  if (began_with_session) end_world_job();
  // MPICH 4.0 puts off our attribute's callback, which also ends the job, until this call.
  if (!world_is_running()) runtime::report_job();
  return call.result;
}

Word ask_phase(Call& call, int* flag) {
  // Programs that look for these by name must learn that there is no MPI. With a QMPI tool, MPICH
  // reads freed memory in any call after MPI_Finalize.
  const bool is_over = is_finalised && qmpi_is_active();
  if (flag == nullptr || (call.target() != nullptr && !is_over)) return plain(call);
  *flag = is_over ? 1 : 0;
  return MPI_SUCCESS;
}

Word abort_job(Call& call) {
  if (!call.begin_for_any_caller()) {
    // An error handler aborts from inside the call that failed.
    if (world_is_running() && call.thread != nullptr &&
        &call.thread->current().region != &call.function.region) {
      runtime::save_before_abort();
    }
    return call.pass();
  }
  const record::ScopedVisit visit(*call.thread, *call.node);
  runtime::save_before_abort();
  return call.pass();
}

Word control_profiling(Call& call, int level) {
  if (runtime::current_thread() == nullptr) return call.pass();
  if (level == 1) clock::set_paused(false);
  plain(call);
  if (level == 0) clock::set_paused(true);
  return call.result;
}

}  // namespace waitscope::mpi
