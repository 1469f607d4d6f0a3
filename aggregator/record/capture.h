#pragma once

#include <unordered_set>
#include <vector>

#include "aggregator/profile/tables.h"
#include "aggregator/record/thread.h"

namespace waitscope::record {

// Sets aside each thread's time so far as start-up, which lies outside the time account.
void mark_end_of_startup(Ticks now);

// One process's records as tables, taken while its threads may be running.
class Capture {
 public:
  Capture(std::uint32_t rank, Ticks now);

  // Adds every thread's tree, open visits and timeline.
  void add_threads();

  // These give the id to put in a row, and see to it that the profile defines it.
  Id define(const Node& node);
  Id define(const Frame* frame);
  Id define(const Detail& metric);

  std::uint64_t nanoseconds(Ticks duration) const;
  std::uint64_t nanoseconds_since_start(Ticks instant) const;

  // Moves the definitions into `shared`. Call it last.
  void finish();

  const std::uint32_t rank;
  const Ticks now;
  profile::Tables shared;  // Merged with every other rank's.
  profile::Tables own;     // Kept for this rank.

 private:
  struct ThreadRows;

  void add_thread(const Thread& thread, ThreadRows& rows);
  void add_details(std::uint32_t thread, const Node& node, ThreadRows& rows);

  const double nanoseconds_per_tick_;
  std::unordered_set<Id> defined_;
  std::vector<profile::ModuleRow> modules_;
  std::vector<profile::FrameRow> frames_;
  std::vector<profile::RegionRow> regions_;
  std::vector<profile::NodeRow> nodes_;
  std::vector<profile::MetricRow> metrics_;
};

}  // namespace waitscope::record
