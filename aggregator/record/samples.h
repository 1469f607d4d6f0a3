#pragma once

#include <cstdint>
#include <optional>

#include "aggregator/profile/sample_rows.h"
#include "aggregator/record/thread.h"

// Each thread's samples. Its signal handler is their only writer, and has an arena of its own.
namespace waitscope::record {

class Capture;
using profile::SamplePlace;

// The node and the frame live for ever and never change.
struct Sample {
  const Node* node;
  const Frame* frame;  // As in a SampleRow; may be null.
  SamplePlace place;
  std::uint64_t weight;
};

// Runs in the signal handler, after the sample has been stored, and never while the thread is in a
// ToolScope. It must not use the thread's arena or tree.
using SampleListener = void (*)(Thread&, const Sample&);

// Only while the tool starts.
void set_sample_listener(SampleListener listener);

// For a Source's start, if the event that was to trigger the samples cannot be counted.
void fall_back_to_timer();
bool fell_back_to_timer();

// Samples the calling thread from a signal handler, whose ucontext_t is `context`. Takes none in
// a pause, in the tool, or on a thread that has not been prepared. Keeps errno.
std::optional<SamplePlace> take_sample(const void* context, std::uint64_t weight) noexcept;

// The sampler makes these three calls, whatever triggers the samples.
void prepare_for_samples(Thread& own_thread);
void mark_samples_so_far_as_startup();
void collect_samples(Capture& capture);

}  // namespace waitscope::record
