#include <cmath>

#include "aggregator/record/modules.h"
#include "ompt_tool/constants.h"
#include "ompt_tool/events.h"
#include "runtime/runtime.h"
#include "support/interpose.h"

namespace waitscope::ompt {
namespace {

constinit Relaxed<bool> has_started;

void set_constants(void* address_in_runtime) {
  const double per_tick = clock::nanoseconds_per_tick();
  const auto ticks = [&](double nanoseconds) { return static_cast<Ticks>(nanoseconds / per_tick); };
  constants = {.scaled_nanoseconds_per_tick = static_cast<std::uint64_t>(
                   std::llround(per_tick * (1 << Constants::kScaleShift))),
               .short_gap = ticks(2000),
               .uncontended = ticks(250),
               .arrival_spacing = ticks(100)};
  // A runtime that is linked statically cannot be told from the program.
  const record::Module* module =
      record::find_module(reinterpret_cast<std::uintptr_t>(address_in_runtime));
  dl_find_object object;
  if (module != nullptr && module->role == record::ModuleRole::kOpenMp &&
      _dl_find_object(address_in_runtime, &object) == 0) {
    constants.runtime_begin = reinterpret_cast<std::uintptr_t>(object.dlfo_map_start);
    constants.runtime_size =
        reinterpret_cast<std::uintptr_t>(object.dlfo_map_end) - constants.runtime_begin;
  }
}

int initialize(ompt_function_lookup_t lookup, int, ompt_data_t*) {
  const record::ToolScope scope;
  set_constants(reinterpret_cast<void*>(lookup));
  const Subscriber subscribe{reinterpret_cast<ompt_set_callback_t>(lookup("ompt_set_callback"))};
  subscribe_to_teams(subscribe);
  subscribe_to_worksharing(subscribe);
  subscribe_to_waits(subscribe);
  subscribe_to_tasks(subscribe);
  subscribe_to_locks(subscribe);
  subscribe_to_control(subscribe);
  runtime::note_openmp_threads(1);
  has_started.set(true);
  return 1;
}

// It comes after the report, or never, or at a hard pause, after which no event comes.
void finalize(ompt_data_t*) { has_started.set(false); }

constinit ompt_start_tool_result_t tool{initialize, finalize};

}  // namespace

bool is_active() { return has_started.get(); }

}  // namespace waitscope::ompt

WAITSCOPE_EXPORT ompt_start_tool_result_t* ompt_start_tool(unsigned, const char* runtime_version) {
  using namespace waitscope;
  if (!runtime::ensure_started()) return nullptr;
  runtime::describe("libraries", "OpenMP", runtime_version);
  return &ompt::tool;
}
