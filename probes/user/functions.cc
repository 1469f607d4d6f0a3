#include "probes/user/functions.h"

#include "aggregator/profile/sample_rows.h"
#include "aggregator/record/signal_context.h"
#include "aggregator/record/tool_scope.h"
#include "probes/user/filtering.h"

namespace waitscope::user {
namespace {

using record::Need;
using record::RegionKind;

constexpr record::Region kTimed{RegionKind::kFunction, "function"};
constexpr record::Region kUntimed{RegionKind::kFunction, profile::kUntimedFunction};

// Timing takes about 40 ns a visit, so the functions that stay timed are slowed by 2% at most.
constexpr std::uint32_t kVisitsToJudgeBy = 1000;
constexpr double kLeastTimedNanoseconds = 2000;

// Sites are return addresses, which lie one past the instruction that they stand for.
const void* site_of(const void* function) { return static_cast<const char*>(function) + 1; }

bool is_function(const Mark* mark) {
  return mark != nullptr && mark->what->region == &kTimed && !mark->has_ended;
}

// Ends the innermost visits of functions for as long as they meet the condition.
template <typename Condition>
void close_while(Thread& thread, Marks& marks, Condition condition) {
  for (std::size_t depth = thread.depth(); depth > 0; --depth) {
    const Mark* mark = marks.at(thread, depth);
    if (!is_function(mark)) continue;
    if (!condition(*mark)) return;
    marks.close(thread, depth, clock::now());
  }
}

}  // namespace

const Mark* Functions::innermost(const Thread& thread, Marks& marks) {
  for (std::size_t depth = thread.depth(); depth > 0; --depth) {
    if (const Mark* mark = marks.at(thread, depth); is_function(mark)) return mark;
  }
  return nullptr;
}

const void* Functions::function_of(const Mark& mark) {
  return static_cast<const Function*>(mark.what)->address;
}

// After an unloading an address is checked against its module again, but nothing is judged anew.
Functions::Function* Functions::find(Thread& thread, const void* address) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const Id key = number ^ unloadings_.get() << 48;
  Function** known = by_address_.find(key);
  // A signal handler never becomes known, so it is noticed each time, and with it what it calls.
  if (known == nullptr || is_in_handler_) is_in_handler_ = record::is_in_signal_handler();
  if (is_in_handler_) return nullptr;
  if (known != nullptr) return *known;
  const record::ToolScope scope;
  const record::Module* module = record::find_module(number);
  const Id id = combine(module == nullptr ? 0 : module->id, number);
  Function* function = functions_.find(id);
  if (function == nullptr) {
    function = functions_.add(thread.arena(), Need::kEssential, id, Marked{&kTimed}, address,
                              is_function_excluded(address) ? &excluded_visits_ : nullptr);
  }
  if (function != nullptr) by_address_.add(thread.arena(), Need::kSite, key, function);
  return function;
}

void Functions::count(Function& function) {
  function.untimed_visits->add(clock::count_step.get());
  if (slots() == nullptr) {
    slots_.publish(static_cast<CountingSlots*>(record::map_pages(sizeof(CountingSlots))));
  }
  if (slots() == nullptr) return;
  CountingSlot& slot = slots()->of(function.address);
  slot.function.publish(nullptr);
  slot.visits = function.untimed_visits;
  slot.function.publish(function.address);
}

void Functions::forget_addresses() {
  unloadings_.add(1);
  CountingSlots* slots = slots_.acquire();
  if (slots == nullptr) return;
  functions_.for_each([&](Id, const Function& function) {
    Relaxed<const void*>& occupant = slots->of(function.address).function;
    if (occupant.get() != nullptr) occupant.set(nullptr);
  });
}

void Functions::enter(Thread& thread, Marks& marks, const void* address, HookCall call) {
  Function* function = find(thread, address);
  if (function == nullptr) return;
  if (function->untimed_visits != nullptr) return count(*function);
  marks.close_ended(thread);
  // longjmp calls no exit hook, and in clang's code an exception does not either.
  close_while(thread, marks, [&](const Mark& mark) {
    return mark.stack < call.stack || (mark.stack == call.stack && mark.hook_call == call.address);
  });
  Node& node = thread.tree().at_site(thread.current(), kTimed, site_of(address));
  marks.open(thread, {&node, function, site_of(address), call.stack, call.address});
}

void Functions::exit(Thread& thread, Marks& marks, const void* address, HookCall call) {
  const Ticks now = clock::now();
  Function* function = find(thread, address);
  if (function == nullptr) return;
  if (function->too_deep > 0) {
    --function->too_deep;
    return;
  }
  marks.close_ended(thread);
  const bool is_timed = function->untimed_visits == nullptr;
  const Mark* top = marks.innermost(thread);
  if (is_timed && is_function(top) && top->what == function) {
    judge(thread, *function, thread.leave(now));
  } else if (is_timed && marks.find(thread, *function) != 0) {
    close_while(thread, marks, [&](const Mark& mark) { return mark.what != function; });
    marks.close(thread, marks.find(thread, *function), clock::now());
  } else {
    close_while(thread, marks, [&](const Mark& mark) { return mark.stack < call.stack; });
  }
  // Their exits could not be told from those of the untimed visits inside them.
  close_while(thread, marks, [](const Mark& mark) {
    return static_cast<const Function*>(mark.what)->untimed_visits != nullptr;
  });
}

void Functions::judge(Thread& thread, Function& function, const record::Visit& visit) {
  // A trace has every visit that no filter leaves out.
  if (record::is_tracing) return;
  // The clock stands still in a pause, so there the wall clock tells how often visits end.
  const Ticks wall = clock::paused() ? clock::wall() : 0;
  function.recent_ticks += wall == 0 ? visit.duration() : wall - function.last_paused_exit;
  if (wall != 0) function.last_paused_exit = wall;
  if (++function.recent_visits < kVisitsToJudgeBy) return;
  const double mean = static_cast<double>(function.recent_ticks) / kVisitsToJudgeBy;
  function.recent_visits = 0;
  function.recent_ticks = 0;
  if (mean * clock::nanoseconds_per_tick() >= kLeastTimedNanoseconds) return;
  Node& node = thread.tree().at_site(thread.tree().root(), kUntimed, site_of(function.address));
  node.least_ticks.lower_to(visit.duration());
  node.most_ticks.raise_to(visit.duration());
  function.untimed_visits = &node.visits;
}

}  // namespace waitscope::user
