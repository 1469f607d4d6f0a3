#include "reports/trace/import/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "aggregator/profile/counter_rows.h"
#include "aggregator/profile/run_rows.h"
#include "reports/trace/import/tables.h"
#include "reports/trace/import/tallier.h"
#include "reports/trace/replay/replay.h"
#include "support/version.h"

namespace waitscope::trace {
namespace {

using profile::RegionKind;
namespace topic = profile::topic;

// A trace does not say what its tool was watching, so only what shows in it counts as measured.
std::set<std::string> topics_seen(const Definitions& definitions, const Tallies& tallies) {
  std::set<std::string> topics;
  if (definitions.ranks.size() == 1) topics.insert(topic::kMpi);
  for (const TraceNode& node : tallies.nodes) {
    if (node.region == kNoIndex) continue;
    const RegionKind kind = definitions.regions[node.region].kind;
    if (is_mpi(kind)) topics.insert(topic::kMpi);
    if (is_openmp(kind)) topics.insert(topic::kOpenMp);
    if (activity_of(kind) == profile::Activity::kIo) topics.insert(topic::kIo);
    if (kind == RegionKind::kPthreadLock || kind == RegionKind::kPthreadWait ||
        kind == RegionKind::kOmpLock)
      topics.insert(topic::kThreads);
  }
  return topics;
}

std::vector<profile::CounterEventRow> counter_events(const Definitions& definitions,
                                                     const Tallies& tallies) {
  std::set<std::pair<std::size_t, std::uint32_t>> metrics_on_ranks;
  for (std::size_t location = 0; location < tallies.threads.size(); ++location) {
    const std::vector<std::uint64_t>& readings = tallies.threads[location].readings;
    for (std::size_t metric = 0; metric < readings.size(); ++metric) {
      if (readings[metric] != kNever)
        metrics_on_ranks.emplace(metric, definitions.locations[location].rank);
    }
  }
  std::vector<profile::CounterEventRow> rows;
  for (const auto& [metric, rank] : metrics_on_ranks) {
    const std::string& name = definitions.metrics[metric].name;
    rows.push_back({.id = id_of(name), .name = name, .ranks = 1});
  }
  return rows;
}

std::string origin_text(const Definitions& definitions, const std::set<std::string>& topics) {
  std::string lacking = "samples";
  for (const auto& [name, words] :
       {std::pair(topic::kMpi, "MPI calls"), std::pair(topic::kOpenMp, "OpenMP constructs"),
        std::pair(topic::kIo, "I/O"), std::pair(topic::kThreads, "waits for locks")}) {
    if (!topics.contains(name)) lacking += std::string(", ") + words;
  }
  if (const std::size_t last = lacking.rfind(','); last != std::string::npos)
    lacking.replace(last, 1, " or");
  return fmt::format(
      "The figures come from an OTF2 trace{} alone, and include what tracing cost. It has no {}{}.",
      definitions.creator.empty() ? "" : " of " + definitions.creator, lacking,
      definitions.uses_mpi ? ", and the bytes of collectives are as its tool counts them" : "");
}

// Score-P has a region with the program's name, whose other name is the command with its arguments.
std::string program_of(const Definitions& definitions) {
  if (definitions.program.empty()) return "program";
  const auto region =
      std::ranges::find(definitions.regions, definitions.program, &RegionDefinition::linkage_name);
  return region == definitions.regions.end() ? definitions.program : region->name;
}

void describe_run(const Definitions& definitions, const Tallies& tallies, profile::Tables& shared) {
  const std::uint32_t ranks = definitions.ranks.size();
  shared.add<profile::RunRow>({{.ranks = ranks,
                                .uses_mpi = definitions.uses_mpi,
                                .finished = true,
                                .start_unix_ns = definitions.begin_unix_ns,
                                .program = program_of(definitions),
                                .command = definitions.program,
                                .tool_version = kVersion}});
  std::set<std::string> topics = topics_seen(definitions, tallies);
  const std::vector<profile::CounterEventRow> counters = counter_events(definitions, tallies);
  if (!counters.empty()) topics.insert(topic::kCounters);
  shared.add(counters);

  std::vector<profile::SettingRow> settings;
  settings.reserve(topics.size() + 1);
  for (const std::string& name : topics) settings.push_back({"measured", name, "", ranks});
  if (!definitions.creator.empty())
    settings.push_back({"libraries", "trace written by", definitions.creator, ranks});
  shared.add(settings);

  std::vector<profile::NoticeRow> notices = {
      {.code = "imported", .text = origin_text(definitions, topics), .ranks = ranks}};
  if (tallies.receives_posted > 0 && tallies.receives_ended == 0) {
    notices.push_back({.code = "imported-receives",
                       .text = "The trace does not record the end of any MPI_Irecv, so the bytes "
                               "that those calls received are missing.",
                       .ranks = ranks});
  }
  shared.add(notices);
}

}  // namespace

profile::Profile import_trace(const std::string& anchor_path) try {
  const Archive archive(anchor_path);
  const Definitions& definitions = archive.definitions();
  Tallies tallies;
  const auto tally = [&](ClockCorrections corrections) {
    Tallier tallier(definitions, tallies = {});
    return replay(archive, {.observer = &tallier, .corrections = std::move(corrections)});
  };
  ReplayResult result = tally({});
  if (result.saw_skew) result = tally(clock_corrections(archive));
  if (std::ranges::none_of(tallies.threads, &ThreadTally::end_ns))
    throw TraceError("it has no events");

  profile::Profile profile;
  describe_run(definitions, tallies, profile.shared);
  add_definitions(definitions, tallies, profile.shared);
  add_ranks(definitions, tallies, result, profile);
  add_result(std::move(result), profile);
  return profile;
} catch (const TraceError& error) {
  throw_unusable(anchor_path, error);
}

void throw_unusable(const std::string& anchor_path, const TraceError& error) {
  throw std::runtime_error(anchor_path + " is not a usable trace: " + error.what());
}

}  // namespace waitscope::trace
