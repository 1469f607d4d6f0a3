#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/profile.h"
#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/sample_rows.h"

namespace waitscope::test {

// One rank's figures, in seconds. Thread 0 is the primary one and the others are OpenMP workers.
struct RankMaker {
  explicit RankMaker(std::uint32_t threads = 1);

  profile::MeasureRow& spend(std::uint32_t thread, Id node, double self_s,
                             std::uint64_t visits = 1);
  void sample(std::uint32_t thread, Id node, Id frame, double cpu_s,
              profile::SamplePlace place = profile::SamplePlace::kProgram);

  profile::RankRow row;                     // Its account ends after the primary thread's time.
  std::vector<profile::ThreadRow> threads;  // One with no cpu_ns never left the processor.
  std::vector<profile::MeasureRow> measures;
  std::vector<profile::SampleRow> samples;
  profile::Tables more;
};

// Makes profiles whose every figure is known.
class ProfileMaker {
 public:
  static constexpr Id kRoot = 77;

  struct Call {
    std::string function;
    std::uint32_t line = 1;
    bool is_openmp_body = false;
    std::string file = "/src/app.c";
  };

  // The innermost frame of a stack, given outermost first.
  Id stack(const std::vector<Call>& calls, profile::StackStart start = profile::kThreadBase);
  Id node(Id parent, profile::RegionKind kind, const std::string& name, Id frame = 0);
  void add(RankMaker rank);  // The next one.
  profile::Profile finish();

  std::vector<std::string> measured = {"mpi", "openmp", "io", "threads"};
  std::uint32_t missing_ranks = 0;
  profile::Tables more;

 private:
  std::vector<profile::FrameRow> frames_;
  std::vector<profile::SymbolRow> symbols_;
  std::vector<profile::RegionRow> regions_ = {{1, profile::RegionKind::kThread, "thread"}};
  std::vector<profile::NodeRow> nodes_ = {{kRoot, 0, 1, 0}};
  std::vector<profile::PackedRank> ranks_;
  std::uint64_t longest_ns_ = 0;
  bool all_finished_ = true;
};

}  // namespace waitscope::test
