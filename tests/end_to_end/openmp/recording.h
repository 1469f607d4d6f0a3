#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aggregator/profile/rank_rows.h"
#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {

inline constexpr int kAnyThread = -1;
inline constexpr Compiler kBothCompilers[] = {Compiler::kClang, Compiler::kGcc};

// A run, with its first rank's figures summed by region name.
class Recording : public Run {
 public:
  // Throws unless the run ends well and each thread's times add up to its life.
  explicit Recording(const Launch& how);

  std::uint64_t visits(const std::string& region) const;
  double self_s(const std::string& region, int thread = kAnyThread) const;
  std::uint64_t detail(const std::string& region, const std::string& name, int index = -1) const;
  std::size_t node_count() const { return nodes_.size(); }
  bool has_notice(const std::string& code) const;
  Json json() const { return export_json(directory); }

  profile::RankRow rank;

 private:
  struct NamedNode {
    Id id;
    std::string region;
  };

  bool is_of(Id node, const std::string& region) const;
  void check_lives(const std::vector<profile::ThreadRow>& threads) const;

  std::vector<NamedNode> nodes_;
  std::vector<profile::MeasureRow> measures_;
  std::vector<profile::DetailRow> details_;
  std::vector<std::string> notice_codes_;
};

// Of a program in tests/programs/openmp.
std::string openmp_program(const std::string& source, Compiler compiler = Compiler::kClang);

// With a passive wait policy, as there are often more threads than cores.
Recording record(const std::string& source, const std::string& scenario,
                 Compiler compiler = Compiler::kClang, const std::string& environment = "");

// Allows for a thread that is put off its core between the program's clock and the tool's.
bool is_near(double seconds, double truth);

}  // namespace waitscope::test
