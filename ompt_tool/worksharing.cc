#include "ompt_tool/events.h"
#include "ompt_tool/openmp_thread.h"

namespace waitscope::ompt {
namespace {

constexpr const Region* region_of(ompt_work_t type) {
  switch (type) {
    case ompt_work_sections:
      return &kSections;
    case ompt_work_single_executor:
      return &kSingle;
    case ompt_work_single_other:
      return nullptr;
    case ompt_work_workshare:
      return &kWorkshare;
    case ompt_work_distribute:
      return &kDistribute;
    case ompt_work_taskloop:
      return &kTaskloop;
    case ompt_work_scope:
      return &kScope;
    default:
      return &kLoop;
  }
}

constexpr Scope::Kind scope_kind_of(ompt_work_t type) {
  const bool holds_others =
      type == ompt_work_distribute || type == ompt_work_taskloop || type == ompt_work_scope;
  return holds_others ? Scope::kOtherWork : Scope::kWorksharing;
}

void count_loop(const Membership& membership, const Node& node, ompt_work_t type,
                std::uint64_t iterations) {
  if (node.details == nullptr || (membership.number != 0 && type != ompt_work_taskloop)) return;
  node.details[kIterations].add(iterations);
  // To a thread that is alone, the runtime calls every schedule static.
  const std::size_t schedule = type - ompt_work_loop_static;
  if (schedule < names::kScheduleNames.size() && membership.size > 1) {
    node.details[kFirstSchedule + schedule].add(1);
  }
}

// An end may have no beginning, as when a cancelled loop was closed at its barrier.
[[gnu::noinline]] void end_work(OpenMpThread& self, Scope::Kind kind) {
  const Ticks now = clock::now();
  if (self.scopes.unwind_to(kind, now)) self.scopes.close(now);
}

[[gnu::noinline]] void begin_work(OpenMpThread& self, ompt_work_t type, std::uint64_t count,
                                  const void* address) {
  if (!self.scopes.reserve()) return;
  const Scope::Kind kind = scope_kind_of(type);
  if (kind == Scope::kWorksharing && self.scopes.top().kind == kind) end_work(self, kind);
  const Region* region = region_of(type);
  if (region == nullptr) return;
  const Ticks now = clock::now();
  Node& node = self.node_at(*region, address, __builtin_frame_address(0));
  if (clock::is_running()) count_loop(self.membership, node, type, count);
  const bool hands_out_chunks = type == ompt_work_loop_dynamic || type == ompt_work_loop_guided;
  self.scopes.open(kind, node, now,
                   type == ompt_work_taskloop || hands_out_chunks ? address : nullptr);
}

void on_work(ompt_work_t type, ompt_scope_endpoint_t endpoint, ompt_data_t*, ompt_data_t*,
             std::uint64_t count, const void* address) {
  OpenMpThread* self = current();
  if (self == nullptr) return;
  if (endpoint == ompt_scope_end) return end_work(*self, scope_kind_of(type));
  begin_work(*self, type, count, address);
}

void on_dispatch(ompt_data_t*, ompt_data_t*, ompt_dispatch_t kind, ompt_data_t) {
  const OpenMpThread* self = current();
  if (self == nullptr || kind != ompt_dispatch_ws_loop_chunk) return;
  const Scope& loop = self->scopes.top();
  if (loop.kind == Scope::kWorksharing && loop.key != nullptr && clock::is_running()) {
    loop.node->details[kChunks].add(1);
  }
}

void on_masked(ompt_scope_endpoint_t endpoint, ompt_data_t*, ompt_data_t*, const void* address) {
  OpenMpThread* self = current_with_room();
  if (self == nullptr || self->is_hidden_helper) return;
  if (endpoint == ompt_scope_end) return end_work(*self, Scope::kOtherWork);
  Node& node = self->node_at(kMasked, address, __builtin_frame_address(0));
  self->scopes.open(Scope::kOtherWork, node, clock::now());
}

}  // namespace

void subscribe_to_worksharing(Subscriber subscribe) {
  subscribe(ompt_callback_work, on_work);
  subscribe(ompt_callback_dispatch, on_dispatch);
  subscribe(ompt_callback_masked, on_masked);
}

}  // namespace waitscope::ompt
