#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/run_rows.h"
#include "aggregator/profile/trace_rows.h"
#include "aggregator/trace/conventions.h"
#include "reports/trace/replay/replay.h"

namespace waitscope::trace {
namespace {

// How far a call's time in the trace may exceed the profile's: the clocks have been corrected.
constexpr double kToleratedShare = 0.02;
constexpr double kToleratedNs = 1e6;

std::vector<KnownNode> known_nodes(const profile::Tables& shared) {
  std::map<Id, profile::RegionKind> kinds;
  for (const auto& row : shared.rows<profile::RegionRow>()) kinds[row.id] = row.kind;
  std::vector<KnownNode> nodes;
  for (const auto& row : shared.rows<profile::NodeRow>())
    nodes.push_back({row.id, kinds[row.region]});
  return nodes;
}

// OTF2 has no checksums, but the profile has measured the same calls.
bool agrees(const ReplayResult& result, const profile::Profile& profile) {
  const auto wall_ns = profile.shared.only_row<profile::RunRow>().account_wall_ns;
  const double tolerated_ns = kToleratedNs + kToleratedShare * static_cast<double>(wall_ns);
  for (const profile::PackedRank& rank : profile.ranks) {
    std::map<std::pair<std::uint32_t, Id>, std::uint64_t> measured_ns;
    for (const auto& row : rank.tables().rows<profile::MeasureRow>()) {
      measured_ns[{row.thread, row.node}] = row.self_ns;
    }
    for (const auto& call : result.ranks.at(rank.rank).rows<profile::TracedCallRow>()) {
      const auto measured = static_cast<double>(measured_ns[{call.thread, call.node}]);
      if (static_cast<double>(call.self_ns) > measured + tolerated_ns) return false;
    }
  }
  return true;
}

ReplayResult replay_own(const profile::Profile& profile, const std::string& anchor_path) {
  const Archive archive(anchor_path);
  const Definitions& definitions = archive.definitions();
  const auto run = profile.shared.only_row<profile::RunRow>();
  if (!definitions.is_waitscopes() ||
      definitions.properties.at(kRunProperty) != std::to_string(run.start_unix_ns)) {
    return {"it belongs to another run"};
  }
  if (definitions.properties.contains(kCutProperty)) return {"it ends before the run did"};
  if (!run.finished) return {"the run did not finish"};
  if (definitions.ranks.size() != run.ranks || profile.ranks.size() != run.ranks ||
      profile.ranks.back().rank >= run.ranks) {
    return {"it has other ranks than the profile"};
  }
  if (std::ranges::count(profile.shared.rows<profile::NoticeRow>(), kLostReceiveNotice,
                         &profile::NoticeRow::code) > 0) {
    return {"its messages cannot be paired"};
  }
  ReplayOptions options{.nodes = known_nodes(profile.shared), .account_ns = account_ns(profile)};
  ReplayResult result = replay(archive, options);
  if (result.problem.empty() && result.saw_skew) {
    options.corrections = clock_corrections(archive);
    result = replay(archive, options);
  }
  if (result.problem.empty() && !agrees(result, profile))
    return {"its times are not the profile's"};
  return result;
}

}  // namespace

// A pause that lasts to the end is not in the trace's span.
std::uint64_t account_ns(const profile::Profile& profile) {
  const auto first = profile.ranks.front().tables().only_row<profile::RankRow>();
  return first.ends_paused ? first.account_end_ns - first.account_begin_ns
                           : profile.shared.only_row<profile::RunRow>().account_wall_ns;
}

void add_result(ReplayResult result, profile::Profile& profile) {
  constexpr const char* kCode = "trace-analysis";
  auto notices = profile.shared.rows<profile::NoticeRow>();
  std::erase_if(notices, [](const profile::NoticeRow& notice) { return notice.code == kCode; });
  if (!result.problem.empty()) {
    notices.push_back({.code = kCode,
                       .text = fmt::format("Waits are estimated, and there is no critical path, "
                                           "because the trace cannot be used: {}.",
                                           result.problem),
                       .ranks = 1});
  }
  profile.shared.remove(profile::NoticeRow::kTable);
  profile.shared.add(notices);
  if (!result.problem.empty()) return;
  profile.shared.merge(std::move(result.shared));
  for (profile::PackedRank& rank : profile.ranks) {
    if (rank.rank >= result.ranks.size()) continue;
    profile::Tables tables = rank.tables();
    tables.merge(std::move(result.ranks[rank.rank]));
    rank.bytes = profile::pack(tables);
  }
}

void add_exact_figures(profile::Profile& profile, const std::string& anchor_path) {
  if (profile::has_exact_waits(profile.shared) || profile.ranks.empty()) return;
  try {
    add_result(replay_own(profile, anchor_path), profile);
  } catch (const TraceError& error) {
    add_result({error.what()}, profile);
  }
}

}  // namespace waitscope::trace
