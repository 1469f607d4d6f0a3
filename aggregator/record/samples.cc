#include "aggregator/record/samples.h"

#include <vector>

#include "aggregator/record/capture.h"
#include "aggregator/record/per_thread.h"
#include "aggregator/record/threads.h"
#include "aggregator/record/tool_scope.h"

namespace waitscope::record {
namespace {

struct Tally {
  const Node* node;
  const Frame* frame;
  SamplePlace place;
  bool precedes_mark;
  Cell count;
  Cell weight;
};

struct ThreadSamples {
  Arena arena;
  FrameTable frames;
  IdTable<Tally> tallies;
  Stack* stack = nullptr;
};

constinit SampleListener sample_listener = nullptr;
constinit bool timer_stands_in = false;
constinit Relaxed<bool> startup_is_marked;

SamplePlace place_of(RegionKind kind) {
  if (activity_of(kind) == profile::Activity::kCompute) return SamplePlace::kProgram;
  if (is_mpi(kind)) return SamplePlace::kMpi;
  return is_openmp(kind) ? SamplePlace::kOpenMp : SamplePlace::kWaiting;
}

// The runtime that the program called, if any.
SamplePlace place_of(const Stack& stack) {
  SamplePlace place = SamplePlace::kProgram;
  for (const StackFrame& frame : stack.all_frames()) {
    if (&frame == stack.program_frames().data()) break;
    const ModuleRole role = frame.module == nullptr ? ModuleRole::kLibrary : frame.module->role;
    if (role == ModuleRole::kMpi) place = SamplePlace::kMpi;
    if (role == ModuleRole::kOpenMp) place = SamplePlace::kOpenMp;
    if (role == ModuleRole::kTool) place = SamplePlace::kTool;
  }
  return place;
}

void add_stack(ThreadSamples& samples, const void* context, Sample& sample) {
  if (samples.stack == nullptr) samples.stack = static_cast<Stack*>(map_pages(sizeof(Stack)));
  if (samples.stack == nullptr) return;
  Stack& stack = *samples.stack;
  stack.unwind_interrupted(context, sample.node->inside_openmp_body);
  sample.place = place_of(stack);
  sample.frame =
      samples.frames.intern(samples.arena, Need::kDetail, stack.start(), stack.program_frames());
}

Tally* find_tally(ThreadSamples& samples, const Sample& sample) {
  const bool precedes_mark = !startup_is_marked.get();
  const Id stack = combine(sample.node->id, sample.frame == nullptr ? 0 : sample.frame->id);
  const Id id = combine(stack, 2 * static_cast<std::uint64_t>(sample.place) + precedes_mark);
  if (Tally* known = samples.tallies.find(id)) return known;
  const Need need = sample.frame == nullptr ? Need::kEssential : Need::kSite;
  return samples.tallies.add(samples.arena, need, id, sample.node, sample.frame, sample.place,
                             precedes_mark);
}

}  // namespace

void set_sample_listener(SampleListener listener) { sample_listener = listener; }
void fall_back_to_timer() { timer_stands_in = true; }
bool fell_back_to_timer() { return timer_stands_in; }
void prepare_for_samples(Thread& own_thread) { PerThread<ThreadSamples>::get(own_thread); }
void mark_samples_so_far_as_startup() { startup_is_marked.set(true); }

std::optional<SamplePlace> take_sample(const void* context, std::uint64_t weight) noexcept {
  Thread* thread = thread_binding.recording;
  ThreadSamples* samples = PerThread<ThreadSamples>::existing();
  if (thread == nullptr || samples == nullptr || thread_binding.is_in_tool || clock::paused()) {
    return std::nullopt;
  }
  const ToolScope scope;
  const Node& node = thread->current();
  Sample sample{&node, nullptr, place_of(node.kind), weight};
  if (sample.place == SamplePlace::kProgram) add_stack(*samples, context, sample);
  Tally* tally = find_tally(*samples, sample);
  if (tally == nullptr) {
    sample.frame = nullptr;
    tally = find_tally(*samples, sample);
  }
  if (tally == nullptr) return std::nullopt;
  tally->count.add(1);
  tally->weight.add(weight);
  if (sample_listener != nullptr) sample_listener(*thread, sample);
  return sample.place;
}

void collect_samples(Capture& capture) {
  std::vector<profile::SampleRow> rows;
  for_each_thread([&](const Thread& thread) {
    const ThreadSamples* samples = PerThread<ThreadSamples>::of(thread);
    if (samples == nullptr) return;
    samples->tallies.for_each([&](Id, const Tally& tally) {
      rows.push_back({thread.index, capture.define(*tally.node), capture.define(tally.frame),
                      tally.place, tally.precedes_mark && startup_is_marked.get(),
                      tally.count.get(), tally.weight.get()});
    });
  });
  capture.own.add(rows);
}

}  // namespace waitscope::record
