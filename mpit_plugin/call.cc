#include "mpit_plugin/call.h"

#include <utility>

#include "mpit_plugin/callers.h"
#include "mpit_plugin/library.h"
#include "mpit_plugin/qmpi.h"
#include "support/log.h"

namespace waitscope::mpi {
namespace {

void* find_target(Function& function, Door door) {
  if (door == Door::kQmpi) return find_next_in_chain(function);
  std::array<char, 64> name{'P'};
  function.region.name.copy(&name[1], name.size() - 2);
  find_library();
  return find_symbol(&name[door == Door::kPmpi ? 0 : 1]);
}

Admission decide_admission(const Function& function, Door door) {
  if (find_library() != Library::kOurs) return Admission::kNone;
  // Bindings make local calls of their own, to convert what the program gave them.
  const bool is_local = function.region.kind == profile::RegionKind::kMpiLocal;
  if (door != Door::kMpi || is_local) return Admission::kByCaller;
  return function.has_qmpi_hook ? Admission::kNone : Admission::kAll;
}

}  // namespace

void* Call::target() {
  Relaxed<void*>& known = function.target[door_index()];
  if (known.get() == nullptr) known.set(find_target(function, door));
  return known.get();
}

bool Call::is_admitted() {
  Relaxed<Admission>& admission = function.admission[door_index()];
  if (admission.acquire() == Admission::kUndecided) [[unlikely]] {
    if (target() == nullptr) return false;
    admission.publish(decide_admission(function, door));
  }
  if (admission.get() != Admission::kByCaller) return admission.get() == Admission::kAll;
  if (door == Door::kQmpi) return std::exchange(state->declined_function, nullptr) != &function;
  const Id key = word_of(return_address) + (word_of(&function) << 24);
  const bool* known = state->caller_counts.find(key);
  const bool counts = known ? *known : is_call_of_program(function.region, door, return_address);
  if (!known) state->caller_counts.add(thread->arena(), record::Need::kEssential, key, counts);
  if (function.has_qmpi_hook) {
    state->declined_function = counts ? nullptr : &function;
    return false;
  }
  Relaxed<const void*>& usual_caller = function.usual_caller[door_index()];
  if (counts && usual_caller.get() == nullptr) usual_caller.publish(return_address);
  return counts;
}

bool Call::begin_for_any_caller() {
  thread = runtime::current_thread();
  if (thread == nullptr || profile::is_mpi(thread->current().kind) || target() == nullptr ||
      find_library() != Library::kOurs) {
    return false;
  }
  node = &thread->node_at(function.region, {return_address, frame});
  return true;
}

bool Call::failed_with(int error_class) const {
  int actual = MPI_SUCCESS;
  PMPI(Error_class)(error(), &actual);
  return actual == error_class;
}

Word Call::pass() {
  if (void* next = target()) return result = forward_to(next);
  const record::ToolScope scope;
  log::debug("{} was called, but no MPI that has it is loaded.", function.region.name);
  return result = MPI_ERR_UNSUPPORTED_OPERATION;
}

Word Call::forward_slowly(void* next) {
  Word* const w = words - (door == Door::kQmpi ? 2 : 0);
  if (door == Door::kQmpi) w[1] = function.next_qmpi_tool;
  if (!has_many_words_) return call_with_few(next, w);
  using Target = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                          Word, Word, Word);
  return reinterpret_cast<Target>(next)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                                        w[10], w[11], w[12], w[13], w[14]);
}

void Call::LeaveOnException::leave(record::Thread& thread) { thread.leave(clock::now()); }

}  // namespace waitscope::mpi
