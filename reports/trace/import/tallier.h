#pragma once

#include <span>

#include "reports/trace/import/tallies.h"

namespace waitscope::trace {

// Sums a replay as the library would have summed the run.
class Tallier : public Observer {
 public:
  Tallier(const Definitions& definitions, Tallies& tallies);

  void on_node(const TraceNode& node) override;
  void on_time(std::uint32_t location, std::uint32_t node, std::uint64_t from_ns,
               std::uint64_t to_ns) override;
  void on_event(std::uint32_t location, std::uint32_t node, const Event& event) override;
  void on_visit(std::uint32_t location, std::uint32_t node, std::uint64_t enter_ns,
                std::uint64_t leave_ns, bool is_last) override;

 private:
  struct NodeFacts {
    profile::RegionKind kind = profile::RegionKind::kThread;
    profile::Activity activity = profile::Activity::kIdle;
    bool is_finalize = false;
  };

  RankTally& rank_of(std::uint32_t location);
  std::span<ThreadTally> threads_beside(std::uint32_t location);
  void add_time(std::uint32_t location, std::uint32_t node, std::uint64_t from_ns,
                std::uint64_t to_ns);
  void leave_parallel(std::uint32_t location, std::uint64_t time_ns);
  void enter(std::uint32_t location, std::uint32_t node, std::uint64_t time_ns);
  void begin_account(std::uint32_t location, std::uint64_t time_ns);
  void read_metric(ThreadTally& thread, std::uint32_t node, const Event& event) const;
  void acquire(ThreadTally& thread, std::uint32_t node, const Event& event) const;

  const Definitions& definitions_;
  Tallies& tallies_;
  std::vector<NodeFacts> nodes_;
};

}  // namespace waitscope::trace
