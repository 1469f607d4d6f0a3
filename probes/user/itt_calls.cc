// Intel's ITT calls as user regions. The structs are the parts of its binary interface in use.
#include "probes/user/itt_calls.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

#include "probes/user/named_regions.h"
#include "runtime/runtime.h"
#include "support/contain.h"

namespace waitscope::user {
namespace {

struct Domain {
  int is_enabled = 1;
  const char* name = nullptr;
  std::array<void*, 4> reserved{};
};

struct Text {
  const char* name = nullptr;
  std::array<void*, 4> reserved{};
};

using TaskId = std::array<std::uint64_t, 3>;

// ITT's ends do not repeat the name.
struct OpenTasks {
  struct Overlapped {
    TaskId id;
    NamedRegion* region;
  };

  std::size_t nested_count = 0;
  std::size_t overlapped_count = 0;
  std::array<NamedRegion*, 2 * Marks::kMostDepth> nested{};
  std::array<Overlapped, Marks::kMostDepth> overlapped{};
};

// Programs ask for the same name again and again, and keep the result for ever.
template <typename Handle>
Handle* create(const char* name) noexcept {
  static constinit std::mutex mutex;
  const record::ToolScope scope;
  Handle* handle = nullptr;
  contain("naming an ITT task", [&] {
    static auto& handles = *new std::map<std::string, Handle>;
    const std::scoped_lock lock(mutex);
    const auto [entry, is_new] = handles.try_emplace(name == nullptr ? "" : name);
    handle = &entry->second;
    if (is_new) handle->name = entry->first.c_str();
  });
  return handle;
}

// The calling thread's records; false if it has none.
struct Caller {
  explicit operator bool() const { return regions != nullptr && tasks != nullptr; }

  template <typename Handle>
  NamedRegion& named(const Handle* handle) const {
    return regions->named(*thread,
                          handle == nullptr || handle->name == nullptr ? "" : handle->name);
  }

  void end(NamedRegion& region) const {
    regions->end(*thread, region, clock::now(), Overlap::kIsAllowed);
  }

  // Gives the notice of an end with no beginning.
  void end_unknown_task() const { end(regions->named(*thread, "(ITT task)")); }

  Thread* thread = runtime::current_thread();
  NamedRegions* regions = thread == nullptr ? nullptr : ThreadRegions::get(*thread);
  OpenTasks* tasks = thread == nullptr ? nullptr : record::PerThread<OpenTasks>::get(*thread);
};

[[gnu::always_inline]] inline void begin_nested(const Text* name, record::CallPoint call) {
  const Caller caller;
  if (!caller || caller.tasks->nested_count++ >= caller.tasks->nested.size()) return;
  NamedRegion& region = caller.named(name);
  caller.tasks->nested[caller.tasks->nested_count - 1] = &region;
  caller.regions->begin(*caller.thread, region, call);
}

[[gnu::always_inline]] inline void begin_overlapped(const TaskId& id, const Text* name,
                                                    record::CallPoint call) {
  const Caller caller;
  if (!caller || caller.tasks->overlapped_count == caller.tasks->overlapped.size()) return;
  NamedRegion& region = caller.named(name);
  caller.tasks->overlapped[caller.tasks->overlapped_count++] = {id, &region};
  caller.regions->begin(*caller.thread, region, call);
}

void task_begin(const Domain*, TaskId, TaskId, const Text* name) {
  begin_nested(name, WAITSCOPE_CALL_POINT());
}

void task_begin_fn() { begin_nested(nullptr, WAITSCOPE_CALL_POINT()); }

// The calls that end in _ex bring a time on the program's own clock, which is not used.
void task_begin_ex(const Domain*, void*, std::uint64_t, TaskId, TaskId, const Text* name) {
  begin_nested(name, WAITSCOPE_CALL_POINT());
}

void task_end() {
  const Caller caller;
  if (!caller) return;
  if (caller.tasks->nested_count == 0) return caller.end_unknown_task();
  const std::size_t index = --caller.tasks->nested_count;
  if (index < caller.tasks->nested.size()) caller.end(*caller.tasks->nested[index]);
}

void task_begin_overlapped(const Domain*, TaskId id, TaskId, const Text* name) {
  begin_overlapped(id, name, WAITSCOPE_CALL_POINT());
}

void task_end_overlapped(const Domain*, TaskId id) {
  const Caller caller;
  if (!caller) return;
  const std::span open(caller.tasks->overlapped.data(), caller.tasks->overlapped_count);
  const auto task = std::ranges::find(open.rbegin(), open.rend(), id, &OpenTasks::Overlapped::id);
  if (task == open.rend()) return caller.end_unknown_task();
  caller.end(*task->region);
  std::copy(task.base(), open.end(), task.base() - 1);
  --caller.tasks->overlapped_count;
}

void frame_begin(const Domain* domain) {
  if (const Caller caller; caller) {
    caller.regions->begin(*caller.thread, caller.named(domain), WAITSCOPE_CALL_POINT());
  }
}

void frame_end(const Domain* domain) {
  if (const Caller caller; caller) caller.end(caller.named(domain));
}

template <bool kPaused>
void set_paused() {
  if (runtime::ensure_started()) clock::set_paused(kPaused);
}

template <bool kPaused>
void set_paused_in(int scopes) {
  constexpr int kHostScope = 1;
  if ((scopes & kHostScope) != 0) set_paused<kPaused>();
}

template <typename Function>
std::pair<std::string_view, void*> call(std::string_view name, Function* function) {
  return {name, reinterpret_cast<void*>(function)};
}

}  // namespace

void* find_itt_call(std::string_view name) {
  for (const auto& [own_name, function] : {
           call("__itt_domain_create", create<Domain>),
           call("__itt_string_handle_create", create<Text>),
           call("__itt_task_begin", task_begin),
           call("__itt_task_begin_ex", task_begin_ex),
           call("__itt_task_begin_fn", task_begin_fn),
           call("__itt_task_begin_fn_ex", task_begin_fn),
           call("__itt_task_end", task_end),
           call("__itt_task_end_ex", task_end),
           call("__itt_task_begin_overlapped", task_begin_overlapped),
           call("__itt_task_end_overlapped", task_end_overlapped),
           call("__itt_region_begin", task_begin_overlapped),
           call("__itt_region_end", task_end_overlapped),
           call("__itt_frame_begin_v3", frame_begin),
           call("__itt_frame_end_v3", frame_end),
           call("__itt_pause", set_paused<true>),
           call("__itt_detach", set_paused<true>),
           call("__itt_resume", set_paused<false>),
           call("__itt_pause_scoped", set_paused_in<true>),
           call("__itt_resume_scoped", set_paused_in<false>),
       }) {
    if (own_name == name) return function;
  }
  return nullptr;
}

}  // namespace waitscope::user
