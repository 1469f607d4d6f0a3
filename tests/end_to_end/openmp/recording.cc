#include "tests/end_to_end/openmp/recording.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/run_rows.h"

namespace waitscope::test {

Recording::Recording(const Launch& how) : Run(launch_or_throw(how)) {
  const profile::Profile whole = merge::load_run(directory);
  for (const auto& region : whole.shared.rows<profile::RegionRow>()) {
    for (const auto& node : whole.shared.rows<profile::NodeRow>()) {
      if (node.region == region.id) nodes_.push_back({node.id, region.name});
    }
  }
  for (const auto& notice : whole.shared.rows<profile::NoticeRow>()) {
    notice_codes_.push_back(notice.code);
  }
  const profile::Tables own = whole.ranks.at(0).tables();
  rank = own.only_row<profile::RankRow>();
  measures_ = own.rows<profile::MeasureRow>();
  details_ = own.rows<profile::DetailRow>();
  check_lives(own.rows<profile::ThreadRow>());
  if (has_notice("openmp-odd-events")) throw std::runtime_error("events did not pair up");
}

void Recording::check_lives(const std::vector<profile::ThreadRow>& threads) const {
  for (const profile::ThreadRow& thread : threads) {
    auto gap_ns = static_cast<double>(thread.end_ns - thread.begin_ns);
    for (const auto& measure : measures_) {
      if (measure.thread == thread.thread) gap_ns -= static_cast<double>(measure.self_ns);
    }
    if (std::abs(gap_ns) > 1e5) {
      throw std::runtime_error("the times of thread " + std::to_string(thread.thread) +
                               " miss its life by ns: " + std::to_string(gap_ns));
    }
  }
}

bool Recording::is_of(Id node, const std::string& region) const {
  return std::ranges::any_of(
      nodes_, [&](const NamedNode& named) { return named.id == node && named.region == region; });
}

std::uint64_t Recording::visits(const std::string& region) const {
  std::uint64_t sum = 0;
  for (const auto& measure : measures_) sum += is_of(measure.node, region) ? measure.visits : 0;
  return sum;
}

double Recording::self_s(const std::string& region, int thread) const {
  std::uint64_t sum = 0;
  for (const auto& measure : measures_) {
    const bool is_chosen = thread == kAnyThread || static_cast<int>(measure.thread) == thread;
    if (is_chosen && is_of(measure.node, region)) sum += measure.self_ns;
  }
  return static_cast<double>(sum) / 1e9;
}

std::uint64_t Recording::detail(const std::string& region, const std::string& name,
                                int index) const {
  std::uint64_t sum = 0;
  for (const auto& row : details_) {
    const bool is_chosen = index < 0 || static_cast<int>(row.index) == index;
    if (is_chosen && row.metric == id_of(name) && is_of(row.node, region)) sum += row.value;
  }
  return sum;
}

bool Recording::has_notice(const std::string& code) const {
  return std::ranges::count(notice_codes_, code) > 0;
}

std::string openmp_program(const std::string& source, Compiler compiler) {
  return build({.source = "openmp/" + source, .openmp = true, .compiler = compiler});
}

Recording record(const std::string& source, const std::string& scenario, Compiler compiler,
                 const std::string& environment) {
  return Recording({.command = openmp_program(source, compiler) + " " + scenario,
                    .threads = 2,
                    .environment = "OMP_WAIT_POLICY=passive " + environment,
                    .timeout_s = 60});
}

bool is_near(double seconds, double truth) {
  return std::abs(seconds - truth) < 0.04 + 0.1 * truth;
}

}  // namespace waitscope::test
