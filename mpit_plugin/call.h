#pragma once

#include "aggregator/record/per_thread.h"
#include "aggregator/record/waits.h"
#include "mpit_plugin/mpi_t/hooks.h"
#include "mpit_plugin/thread_state.h"
#include "runtime/runtime.h"

namespace waitscope::mpi {

// The ways into a function. We define the PMPI_ names too, because Fortran bindings and other tools
// call those. A call counts at the first door that admits it, and passes through the others.
enum class Door : std::uint8_t { kMpi, kPmpi, kQmpi };

enum class Admission : std::uint8_t { kUndecided, kAll, kByCaller, kNone };

struct Function {
  record::Region region;
  std::array<Relaxed<Admission>, 3> admission{};  // By door.
  std::array<Relaxed<void*>, 3> target{};
  // The first caller that was admitted by its address; a Fortran binding has only the one.
  std::array<Relaxed<const void*>, 3> usual_caller{};
  bool has_qmpi_hook = false;
  int next_qmpi_tool = 0;
  std::uint8_t collective = record::notes::collective_of(region.name);  // If it is one.
};

inline constexpr record::Detail kSizeDetails[] = {
    {.name = profile::kMessageSizes, .length = profile::kSizeBuckets}};
inline constexpr record::Detail kPollDetails[] = {record::waits::kEmptyPolls,
                                                  record::waits::kEmptyPollTime};

// One call of an MPI function, on its way from the program to MPI.
class Call {
 public:
  // An entry point's words are padded to one of these lengths. Callees ignore the surplus.
  static constexpr int kFewWords = 8;
  static constexpr int kMostWords = 15;

  [[gnu::always_inline]] Call(Function& function, Door door, record::CallPoint point,
                              Word* all_words, int count)
      : function(function),
        return_address(point.address),
        words(all_words + (door == Door::kQmpi ? 2 : 0)),
        frame(point.frame),
        door(door),
        has_many_words_(count > kFewWords),
        is_direct_(count <= kFewWords && door != Door::kQmpi) {}

  // Whether the call is to be recorded. If so, the members from `thread` on are set.
  [[gnu::always_inline]] bool begin() {
    thread = runtime::current_thread();
    if (thread == nullptr || profile::is_mpi(thread->current().kind)) return false;
    state = record::PerThread<ThreadState>::get(*thread);
    if (state == nullptr) return false;
    if (function.admission[door_index()].acquire() != Admission::kAll &&
        function.usual_caller[door_index()].acquire() != return_address && !is_admitted()) {
      return false;
    }
    node = &thread->node_at(function.region, {return_address, frame});
    return true;
  }

  // The same for a function that must be seen whoever calls it, such as MPI_Init.
  bool begin_for_any_caller();

  // Calls MPI unrecorded.
  Word pass();
  // Null if there is no such function.
  void* target();

  // Calls MPI as one visit, and says whether it succeeded.
  [[gnu::always_inline]] bool measure() {
    void* const next = function.target[door_index()].get();
    thread->enter(*node, clock::now());
    LeaveOnException guard{thread};
    result = forward_to(next);
    guard.thread = nullptr;
    visit = thread->leave(clock::now());
    return error() == MPI_SUCCESS;
  }

  // A receive with too small a buffer fails, but has taken its message and filled its status.
  [[gnu::always_inline]] bool measure_receive() {
    return measure() || failed_with(MPI_ERR_TRUNCATE);
  }

  int error() const { return static_cast<int>(result); }
  bool failed_with(int error_class) const;

  // What a call that may have let MPI make progress returns.
  [[gnu::always_inline]] Word finish() const {
    mpi_t::after_call(visit);
    return result;
  }

  // The same for one that may have waited for another rank.
  [[gnu::always_inline]] Word finish_waiting() const {
    record::waits::call_ended(*thread, visit);
    return finish();
  }

  [[gnu::always_inline]] Word finish_empty_poll() const {
    record::waits::poll_found_nothing(visit, node->details);
    return finish();
  }

  [[gnu::always_inline]] Awaiting& await(std::uint8_t parts) {
    state->awaiting.node = node;
    state->awaiting.parts = parts;
    return state->awaiting;
  }

  Function& function;
  // The halves of the call point lie apart, since one wide load of two fresh stores stalls.
  const void* const return_address;
  Word* const words;  // MPI's own arguments.
  const void* const frame;
  const Door door;

 private:
  // An error handler of the program may throw.
  struct LeaveOnException {
    record::Thread* thread;

    [[gnu::always_inline]] ~LeaveOnException() {
      if (thread != nullptr) leave(*thread);
    }
    static void leave(record::Thread& thread);
  };

  std::size_t door_index() const { return static_cast<std::size_t>(door); }
  bool is_admitted();

  [[gnu::always_inline]] Word forward_to(void* next) {
    return is_direct_ ? call_with_few(next, words) : forward_slowly(next);
  }
  [[gnu::always_inline]] static Word call_with_few(void* next, const Word* w) {
    return reinterpret_cast<Word (*)(Word, Word, Word, Word, Word, Word, Word, Word)>(next)(
        w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
  }
  Word forward_slowly(void* next);

  const bool has_many_words_;
  const bool is_direct_;

 public:
  record::Thread* thread;
  ThreadState* state;
  record::Node* node;
  record::Visit visit;
  Word result;
};

}  // namespace waitscope::mpi
