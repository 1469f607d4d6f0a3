#include "tests/reports/profile_maker.h"

#include <algorithm>
#include <cmath>

#include "aggregator/profile/run_rows.h"

namespace waitscope::test {
namespace {

using namespace profile;

constexpr Id kModule = 99;
constexpr std::uint64_t kPeriodNs = 4'000'000;

std::uint64_t nanoseconds(double seconds) { return std::llround(seconds * 1e9); }

}  // namespace

RankMaker::RankMaker(std::uint32_t count)
    : row{.host = "node0", .finished = true, .capacity = count, .peak_resident_bytes = 50'000'000} {
  for (std::uint32_t i = 0; i < count; ++i) {
    threads.push_back({i, i == 0 ? ThreadRole::kPrimary : ThreadRole::kOpenMpWorker, 0, 1});
  }
}

MeasureRow& RankMaker::spend(std::uint32_t thread, Id node, double self_s, std::uint64_t visits) {
  const std::uint64_t each_ns = nanoseconds(self_s) / std::max<std::uint64_t>(visits, 1);
  return measures.emplace_back(
      MeasureRow{thread, node, visits, nanoseconds(self_s), 0, each_ns, each_ns});
}

void RankMaker::sample(std::uint32_t thread, Id node, Id frame, double cpu_s, SamplePlace place) {
  samples.push_back(
      {thread, node, frame, place, false, nanoseconds(cpu_s) / kPeriodNs, nanoseconds(cpu_s)});
}

Id ProfileMaker::stack(const std::vector<Call>& calls, StackStart start) {
  Id frame = start;
  for (const Call& call : calls) {
    const std::uint64_t offset = combine(id_of(call.function), 2 * call.line + call.is_openmp_body);
    frames_.push_back({combine(frame, offset), frame, kModule, offset});
    symbols_.push_back(
        {kModule, offset, 0, call.function, "", call.file, call.line, 1, call.is_openmp_body});
    frame = frames_.back().id;
  }
  return frame;
}

Id ProfileMaker::node(Id parent, RegionKind kind, const std::string& name, Id frame) {
  const Id region = combine(id_of(name), static_cast<std::uint64_t>(kind));
  regions_.push_back({region, kind, name});
  nodes_.push_back({combine(combine(parent, region), frame), parent, region, frame});
  return nodes_.back().id;
}

void ProfileMaker::add(RankMaker rank) {
  for (const MeasureRow& measure : rank.measures) {
    rank.threads[measure.thread].end_ns += measure.self_ns;
    if (measure.thread == 0) rank.row.account_begin_ns += measure.startup_self_ns;
  }
  for (ThreadRow& thread : rank.threads) {
    if (thread.cpu_ns == 0) thread.cpu_ns = thread.end_ns;
  }
  rank.row.account_end_ns = rank.threads[0].end_ns;
  longest_ns_ = std::max(longest_ns_, rank.row.account_end_ns - rank.row.account_begin_ns +
                                          rank.row.account_paused_ns);
  all_finished_ &= rank.row.finished;
  rank.more.add<RankRow>({rank.row});
  rank.more.add(rank.threads);
  rank.more.add(rank.measures);
  rank.more.add(rank.samples);
  ranks_.push_back({static_cast<std::uint32_t>(ranks_.size()), pack(rank.more)});
}

Profile ProfileMaker::finish() {
  const auto ranks = static_cast<std::uint32_t>(ranks_.size());
  more.add<RunRow>({{.ranks = ranks + missing_ranks,
                     .uses_mpi = true,
                     .finished = all_finished_,
                     .start_unix_ns = 1'700'000'000'000'000'000,
                     .program = "app",
                     .command = "./app",
                     .working_directory = "/src",
                     .tool_version = "synthetic",
                     .account_wall_ns = longest_ns_}});
  for (const std::string& topic : measured)
    more.add<SettingRow>({{"measured", topic, "yes", ranks}});
  more.add<SamplingRow>({{"", kPeriodNs}});
  more.add<ModuleRow>({{kModule, "/src/app", "", ModuleRole::kProgram}});
  more.add(frames_);
  more.add(symbols_);
  more.add(regions_);
  more.add(nodes_);
  return {std::move(more), std::move(ranks_)};
}

}  // namespace waitscope::test
