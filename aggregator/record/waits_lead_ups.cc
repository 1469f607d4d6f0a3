#include "aggregator/record/waits_lead_ups.h"

#include <bit>

namespace waitscope::record::waits {
namespace {

constexpr Ticks kLongestGapInBurst = 1 << 18;  // About 0.1 ms.
constexpr std::uint32_t kMostCallsInBurst = 32;

}  // namespace

void HeldSamples::add(const HeldSample& sample) {
  if (size_ == samples_.size()) {
    size_ /= 2;
    for (std::size_t i = 0; i < size_; ++i) {
      const std::uint64_t both = samples_[2 * i].weight + samples_[2 * i + 1].weight;
      samples_[i] = samples_[2 * i];
      samples_[i].weight = both;
    }
    stride_ *= 2;
  }
  if (seen_++ % stride_ == 0) {
    samples_[size_++] = sample;
  } else {
    samples_[size_ - 1].weight += sample.weight;
  }
}

void HeldSamples::clear() {
  size_ = 0;
  stride_ = 1;
  seen_ = 0;
}

void LeadUps::barrier_ended(Arena& arena, const Visit& visit) {
  file(arena, for_barrier_, {1, visit.node, visit, visit.duration(), visit.end});
  for_barrier_.clear();
}

void LeadUps::mpi_call_ended(Arena& arena, const Visit& visit) {
  if (clock::elapsed(burst_.end, visit.start) > kLongestGapInBurst) end_burst(arena);
  if (burst_.calls > 0 && visit.node->kind == RegionKind::kMpiCollective) {
    // A rank can be late for the messages and early for the collective, so each has its own entry.
    file(arena, before_burst_, burst_);
    burst_.first_call = visit.node;
  }
  if (burst_.calls == 0) {
    if (for_mpi_.all().empty()) return;
    burst_ = {.first_call = visit.node, .longest = visit};
  }
  for (const HeldSample& sample : for_mpi_.all()) before_burst_.add(sample);
  for_mpi_.clear();
  if (visit.duration() > burst_.longest.duration()) burst_.longest = visit;
  burst_.duration += visit.duration();
  burst_.end = visit.end;
  if (++burst_.calls == kMostCallsInBurst) end_burst(arena);
}

void LeadUps::end_burst(Arena& arena) {
  if (burst_.calls > 0) file(arena, before_burst_, burst_);
  before_burst_.clear();
  burst_.calls = 0;
}

void LeadUps::file(Arena& arena, const HeldSamples& samples, const Burst& burst) {
  const Id calls = combine(combine(burst.first_call->id, burst.longest.node->id),
                           std::bit_width(burst.duration));
  for (const auto& [node, frame, weight] : samples.all()) {
    const Id id = combine(combine(calls, node->id), frame == nullptr ? 0 : frame->id);
    Filed* entry = filed_.find(id);
    if (entry == nullptr) {
      entry = filed_.add(arena, Need::kDetail, id, burst.first_call, burst.longest.node,
                         burst.duration, node, frame);
    }
    if (entry == nullptr) continue;
    entry->samples.add(1);
    entry->weight.add(weight);
  }
}

}  // namespace waitscope::record::waits
