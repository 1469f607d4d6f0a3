#include "reports/trace/replay/path_store.h"

#include <algorithm>
#include <bit>

#include "aggregator/profile/trace_rows.h"

namespace waitscope::trace {
namespace {

constexpr std::size_t kFewSteps = 1 << 13;
constexpr std::uint64_t kResolution = profile::CriticalSegmentRow::kResolution;

}  // namespace

PathStore::PathStore(std::uint64_t length_ns)
    : most_steps_(kFewSteps), sample_shift_(std::bit_width(length_ns / kResolution)) {}

void PathStore::extend(Path& path, std::uint32_t stretch, Stay from, std::uint64_t to_ns) {
  if (first_free_ == 0 && steps_.size() >= most_steps_) compact();
  std::uint32_t step = first_free_;
  if (step == 0) {
    step = steps_.size();
    steps_.emplace_back();
  } else {
    first_free_ = steps_[step].parent;
  }
  Step& parent = steps_[path.step_];
  const bool stays = path.step_ != 0 && parent.stay.location == from.location;
  steps_[step] = {path.step_, 1, 0, 0, stretch, stays ? parent.stay : from, from.since_ns, to_ns};
  if (path.step_ != 0) {
    ++parent.children;
    --parent.holders;
  }
  path.store_ = this;
  path.step_ = step;
}

void PathStore::free_step(std::uint32_t step) {
  Step& its = steps_[step];
  if (its.summary != 0) {
    summaries_[its.summary] = {};
    free_summaries_.push_back(its.summary);
  }
  its.holders = its.children = its.summary = 0;
  its.parent = std::exchange(first_free_, step);
}

void PathStore::release(std::uint32_t step) {
  while (step != 0 && steps_[step].holders == 0 && steps_[step].children == 0) {
    const std::uint32_t parent = steps_[step].parent;
    free_step(step);
    if (parent != 0) --steps_[parent].children;
    step = parent;
  }
}

bool PathStore::is_link(std::uint32_t step) const {
  return step != 0 && steps_[step].holders == 0 && steps_[step].children == 1;
}

PathStore::Summary PathStore::sum(const std::vector<std::uint32_t>& last_to_first) {
  Summary all;
  const auto add = [&](std::uint32_t stretch, std::uint64_t ns) {
    if (stretch >= sums_.size()) sums_.resize(2 * std::size_t{stretch} + 1);
    if (sums_[stretch] == 0 && ns > 0) all.amounts.emplace_back(stretch, 0);
    sums_[stretch] += ns;
  };
  const auto add_stay = [&](Stay stay) {
    if (all.stays.empty() || all.stays.back().location != stay.location) all.stays.push_back(stay);
  };
  for (auto at = last_to_first.rbegin(); at != last_to_first.rend(); ++at) {
    const Step& step = steps_[*at];
    if (step.summary != 0) {
      for (const auto& [stretch, ns] : summaries_[step.summary].amounts) add(stretch, ns);
      for (const Stay& stay : summaries_[step.summary].stays) add_stay(stay);
      continue;
    }
    add(step.stretch, step.to_ns - step.from_ns);
    if (step.parent == 0 || step.from_ns >> sample_shift_ != step.to_ns >> sample_shift_) {
      add_stay(step.stay);
    }
  }
  for (auto& [stretch, ns] : all.amounts) ns = std::exchange(sums_[stretch], 0);
  // Only a trace that is longer than it states has so many.
  while (all.stays.size() > 2 * kResolution) {
    std::size_t count = 0;
    std::erase_if(all.stays, [&](const Stay&) { return count++ % 3 == 2; });
  }
  return all;
}

void PathStore::compact() {
  std::vector<std::uint32_t> run;
  std::size_t cost = 0;
  for (std::uint32_t step = 1; step < steps_.size(); ++step) {
    if (steps_[step].holders + steps_[step].children == 0 || is_link(step)) continue;
    ++cost;
    run.assign(1, step);
    while (is_link(steps_[run.back()].parent)) run.push_back(steps_[run.back()].parent);
    if (run.size() == 1) continue;
    Summary summary = sum(run);
    cost += summary.amounts.size() / 4;
    steps_[step].parent = steps_[run.back()].parent;
    for (std::size_t i = 1; i < run.size(); ++i) free_step(run[i]);
    std::uint32_t& index = steps_[step].summary;
    if (index == 0 && free_summaries_.empty()) {
      index = summaries_.size();
      summaries_.emplace_back();
    } else if (index == 0) {
      index = free_summaries_.back();
      free_summaries_.pop_back();
    }
    summaries_[index] = std::move(summary);
  }
  most_steps_ = std::max(most_steps_, 4 * cost);
}

PathStore::Summary PathStore::summary_of(const Path& path) {
  std::vector<std::uint32_t> run;
  for (std::uint32_t step = path.step_; step != 0; step = steps_[step].parent) run.push_back(step);
  return sum(run);
}

}  // namespace waitscope::trace
