#include "mpit_plugin/mpi_t/hooks.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "aggregator/profile/run_rows.h"
#include "mpit_plugin/mpi_t/controls.h"
#include "mpit_plugin/mpi_t/events.h"
#include "mpit_plugin/mpi_t/variables.h"
#include "runtime/runtime.h"
#include "runtime/source.h"
#include "support/contain.h"
#include "support/options.h"

namespace waitscope::mpi_t {
namespace {

// Readings get one part in this many of the time. Unused time is saved up for a while, so that a
// program which calls MPI now and then has every call read.
constexpr Ticks kTimePerReadingTime = 400;
constexpr Ticks kMostSavedTicks = Ticks{1} << 29;

struct State {
  explicit State(Selection& selection)
      : controls(read_controls(selection)), variables(selection), events(selection) {}

  const std::vector<profile::MpiTControlRow> controls;
  Variables variables;
  const Events events;

  std::mutex mutex;  // Guards the variables and what follows.
  bool is_closed = false;
  Ticks last_cost = 0;
};

constinit bool is_open = false;
constinit Relaxed<State*> the_state;

template <typename Step>
void use_variables(Step step) noexcept {
  State* state = the_state.acquire();
  if (state == nullptr || state->variables.empty()) return;
  const record::ToolScope scope;
  const std::lock_guard lock(state->mutex);
  const InterfaceInUse in_use;
  if (!state->is_closed) contain("reading MPI_T", [&] { step(*state); });
}

void start(bool has_world) {
  Selection selection(runtime::options().mpit);
  auto* state = new State(selection);
  if (has_world) state->variables.watch(MPI_COMM_WORLD);
  selection.warn_of_unknown_names();
  the_state.publish(state);
  if (!state->variables.empty()) next_reading.set(0);
  if (!state->variables.empty() || !state->events.empty()) {
    runtime::set_measured(profile::topic::kMpiT);
  } else if (selection.has_auto()) {
    runtime::notice("mpi_t",
                    "This MPI offers no MPI_T performance variables or events on its message "
                    "queues, so their lengths were not measured. MPICH has them if it is built "
                    "with --enable-mpit-pvars, and Open MPI with its ob1 layer.");
  }
}

void collect(record::Capture& capture) {
  const State* state = the_state.acquire();
  if (state == nullptr) return;
  capture.shared.add(state->controls);
  state->variables.collect(capture);
  state->events.collect(capture);
}

WAITSCOPE_SOURCE(mpi_t, .collect = collect);

}  // namespace

void before_init() noexcept {
  if (is_open || !runtime::ensure_started()) return;
  const record::ToolScope scope;
  contain("starting MPI_T", [] {
    if (Selection(runtime::options().mpit).is_off()) return;
    open_interface();
    is_open = true;
  });
}

void after_init(bool has_world) noexcept {
  if (!is_open || the_state.get() != nullptr) return;
  const record::ToolScope scope;
  const InterfaceInUse in_use;
  contain("starting MPI_T", [&] { start(has_world); });
}

void before_finalize() noexcept {
  use_variables([](State& state) {
    next_reading.set(kNever);
    state.is_closed = true;
    state.variables.read(nullptr);
    state.variables.close();
  });
}

void communicator_begins(MPI_Comm communicator) noexcept {
  use_variables([&](State& state) {
    if (!state.variables.any_is_by_communicator()) return;
    // Open MPI overruns the buffer if the remote group is the larger one.
    int is_inter = 0;
    PMPI(Comm_test_inter)(communicator, &is_inter);
    if (is_inter == 0 && state.variables.watch(communicator)) return;
    runtime::notice("mpi_t communicators",
                    "MPI_T's queue lengths leave out intercommunicators, and communicators beyond "
                    "64 at a time.");
  });
}

void communicator_ends(MPI_Comm communicator) noexcept {
  use_variables([&](State& state) { state.variables.forget(communicator); });
}

void read_after(const record::Visit& call) noexcept {
  use_variables([&](State& state) {
    if (call.end < next_reading.get()) return;
    const Ticks begin = clock::wall();
    state.variables.read(call.node);
    const Ticks cost = clock::elapsed(begin, clock::wall());
    // One slow reading is more likely the scheduler's doing than MPI's.
    const Ticks usual_cost = std::min(cost, std::exchange(state.last_cost, cost));
    next_reading.set(std::max(next_reading.get(), clock::elapsed(kMostSavedTicks, call.end)) +
                     usual_cost * kTimePerReadingTime);
  });
}

}  // namespace waitscope::mpi_t
