#include "aggregator/trace/otf2/definitions.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/run_rows.h"
#include "aggregator/trace/otf2/communicator_definitions.h"
#include "aggregator/trace/otf2/part_rows.h"
#include "aggregator/trace/otf2/resource_definitions.h"
#include "support/file.h"
#include "support/version.h"

namespace waitscope::trace::otf2 {
namespace {

using profile::Tables;

constexpr std::uint64_t kNanosecondsPerSecond = 1'000'000'000;

std::string part_path(const std::string& run_directory, std::uint32_t rank) {
  return trace_folder(run_directory) + "/" + part_name(rank);
}

Tables read_part(const std::string& run_directory, std::uint32_t rank) {
  const std::string path = part_path(run_directory, rank);
  if (access(path.c_str(), F_OK) != 0) {
    throw std::runtime_error(
        fmt::format("rank {} wrote none. It needs WAITSCOPE_TRACE, room on the disk, and the run "
                    "directory on a "
                    "file system that all ranks share",
                    rank));
  }
  return profile::unpack(read_file(path));
}

// What must be known of all ranks before the first definition.
struct Survey {
  Survey(const std::string& run_directory, const profile::Profile& profile,
         const ClockCorrections& corrections) {
    Numbering clocks;
    for (const profile::PackedRank& rank : profile.ranks) {
      const Tables part = read_part(run_directory, rank.rank);
      const auto row = part.only_row<PartRow>();
      clocks.of(row.clock);
      if (row.is_cut && !summary.first_cut_rank) summary.first_cut_rank = rank.rank;
      for (const profile::Table& table : part.all())
        longest_list = std::max(longest_list, table.size());
      for (const LocationRow& location : part.rows<LocationRow>()) {
        longest_list = std::max(longest_list, ++locations);
        summary.events += location.events;
        if (location.events == 0) continue;
        begin_ns = std::min(begin_ns, location.begin_ns);
        end_ns = std::max(end_ns, location.end_ns);
      }
    }
    summary.clocks = clocks.size();
    begin_ns = std::min(begin_ns, end_ns);
    std::int64_t most_offset = 0;
    for (const auto& points : corrections) {
      for (const ClockPoint& point : points) most_offset = std::max(most_offset, point.offset);
    }
    end_ns += most_offset;
  }

  // A list of locations or a mapping must fit into one chunk.
  std::uint64_t chunk_bytes() const {
    return std::clamp<std::uint64_t>(20 * longest_list, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX);
  }

  TraceSummary summary;
  std::size_t locations = 0;
  std::size_t longest_list = 0;
  std::uint64_t begin_ns = ~std::uint64_t{0};
  std::uint64_t end_ns = 0;
};

void describe_archive(OTF2_Archive* archive, const profile::RunRow& run,
                      const TraceSummary& summary) {
  check(OTF2_Archive_SetCreator(archive, fmt::format("Waitscope {}", kVersion).c_str()));
  check(OTF2_Archive_SetDescription(archive, run.program.c_str()));
  const auto set = [&](const char* name, std::uint64_t value) {
    check(OTF2_Archive_SetProperty(archive, name, std::to_string(value).c_str(), true));
  };
  set(kRunProperty, run.start_unix_ns);
  set(kClocksProperty, summary.clocks);
  if (summary.first_cut_rank) set(kCutProperty, *summary.first_cut_rank);
}

void write_basics(GlobalWriter& writer, const Survey& survey) {
  writer.write(OTF2_GlobalDefWriter_WriteClockProperties, kNanosecondsPerSecond, survey.begin_ns,
               survey.end_ns - survey.begin_ns + 1, OTF2_UNDEFINED_TIMESTAMP);
  writer.write(OTF2_GlobalDefWriter_WriteParadigm, OTF2_PARADIGM_MPI, writer.text("MPI"),
               OTF2_PARADIGM_CLASS_PROCESS);
  writer.write(OTF2_GlobalDefWriter_WriteParadigm, OTF2_PARADIGM_OPENMP, writer.text("OpenMP"),
               OTF2_PARADIGM_CLASS_THREAD_FORK_JOIN);
  writer.write(OTF2_GlobalDefWriter_WriteAttribute, kSkippedAttributeRef,
               writer.text(kSkippedAttribute),
               writer.text("Earlier messages like this one that lay in a pause"), OTF2_TYPE_UINT64);
  writer.write(OTF2_GlobalDefWriter_WriteAttribute, kSequenceAttributeRef,
               writer.text(kSequenceAttribute),
               writer.text("The collective's number on its communicator"), OTF2_TYPE_UINT64);
  writer.write(OTF2_GlobalDefWriter_WriteSystemTreeNode, kWholeMachine, writer.text("job"),
               writer.text("machine"), OTF2_UNDEFINED_SYSTEM_TREE_NODE);
}

std::unordered_map<Id, OTF2_RegionRef> write_regions(GlobalWriter& writer,
                                                     std::span<const RegionDefinition> regions) {
  std::unordered_map<Id, OTF2_RegionRef> refs;
  const RegionDefinition unmeasured{0, profile::RegionKind::kThread, "(unmeasured)"};
  for (OTF2_RegionRef ref = 0; ref <= regions.size(); ++ref) {
    const RegionDefinition& region = ref < regions.size() ? regions[ref] : unmeasured;
    refs[region.node] = ref;
    writer.write(OTF2_GlobalDefWriter_WriteRegion, ref, writer.text(region.name),
                 writer.text(region.linkage_name.empty() ? region.name : region.linkage_name),
                 writer.text(region.callers), region.role(), region.paradigm(),
                 OTF2_REGION_FLAG_NONE, writer.text(region.file), region.line, region.line);
  }
  return refs;
}

void write_process(GlobalWriter& writer, Numbering& hosts, std::uint32_t rank, const Tables& part,
                   const Tables& figures) {
  const std::string host = figures.only_row<profile::RankRow>().host;
  const std::uint32_t node = 1 + hosts.of(id_of(host), [&](std::uint32_t number) {
    writer.write(OTF2_GlobalDefWriter_WriteSystemTreeNode, 1 + number, writer.text(host),
                 writer.text("node"), kWholeMachine);
  });
  writer.write(OTF2_GlobalDefWriter_WriteLocationGroup, rank,
               writer.text(fmt::format("rank {}", rank)), OTF2_LOCATION_GROUP_TYPE_PROCESS, node,
               OTF2_UNDEFINED_LOCATION_GROUP);
  for (const LocationRow& row : part.rows<LocationRow>()) {
    writer.write(OTF2_GlobalDefWriter_WriteLocation, location_of(rank, row.thread),
                 writer.text(fmt::format("thread {}", row.thread)), OTF2_LOCATION_TYPE_CPU_THREAD,
                 row.events, rank);
  }
}

using Mappings = std::vector<std::pair<OTF2_MappingType, std::vector<std::uint32_t>>>;

void write_local_definitions(OTF2_Archive* archive, OTF2_LocationRef location,
                             const Mappings& mappings, std::span<const ClockPoint> points) {
  OTF2_DefWriter* writer = checked(OTF2_Archive_GetDefWriter(archive, location));
  for (const auto& [type, refs] : mappings) {
    if (refs.empty()) continue;
    const std::unique_ptr<OTF2_IdMap, decltype(&OTF2_IdMap_Free)> map(
        checked(OTF2_IdMap_CreateFromUint32Array(refs.size(), refs.data(), false)),
        OTF2_IdMap_Free);
    check(OTF2_DefWriter_WriteMappingTable(writer, type, map.get()));
  }
  if (!points.empty()) {
    // Readers carry the first and last slopes on, so those are flat.
    check(
        OTF2_DefWriter_WriteClockOffset(writer, points.front().time - 1, points.front().offset, 0));
    for (const ClockPoint& point : points) {
      check(OTF2_DefWriter_WriteClockOffset(writer, point.time, point.offset, 0));
    }
    check(OTF2_DefWriter_WriteClockOffset(writer, points.back().time + 1, points.back().offset, 0));
  }
  check(OTF2_Archive_CloseDefWriter(archive, writer));
}

}  // namespace

TraceSummary write_definitions(const std::string& run_directory, const profile::Profile& profile,
                               std::span<const RegionDefinition> regions,
                               const ClockCorrections& corrections) {
  const Survey survey(run_directory, profile, corrections);
  ScratchArchive archive(run_directory, "definitions", survey.chunk_bytes());
  describe_archive(archive.get(), profile.shared.only_row<profile::RunRow>(), survey.summary);
  check(OTF2_Archive_OpenDefFiles(archive.get()));
  GlobalWriter writer(archive.get());
  write_basics(writer, survey);
  const auto region_refs = write_regions(writer, regions);

  Numbering hosts;
  CommunicatorDefinitions communicators;
  ResourceDefinitions resources(writer, profile.shared);
  for (const profile::PackedRank& packed : profile.ranks) {
    const std::uint32_t rank = packed.rank;
    const Tables part = read_part(run_directory, rank);
    const Tables figures = packed.tables();
    write_process(writer, hosts, rank, part, figures);
    std::vector<std::uint32_t> own_regions;
    for (const RegionRefRow& row : part.rows<RegionRefRow>()) {
      // A visit that took no time and was not counted has left nothing in the profile.
      const auto known = region_refs.find(row.node);
      own_regions.push_back(known == region_refs.end() ? regions.size() : known->second);
    }
    CommunicatorDefinitions::Refs refs = communicators.add_rank(rank, part, figures);
    const Mappings mappings = {{OTF2_MAPPING_REGION, std::move(own_regions)},
                               {OTF2_MAPPING_COMM, std::move(refs.communicators)},
                               {OTF2_MAPPING_RMA_WIN, std::move(refs.windows)},
                               {OTF2_MAPPING_IO_HANDLE, resources.add_files(part, figures)},
                               {OTF2_MAPPING_METRIC, resources.add_metrics(part)}};
    for (const LocationRow& row : part.rows<LocationRow>()) {
      write_local_definitions(
          archive.get(), location_of(rank, row.thread), mappings,
          rank < corrections.size() ? corrections[rank] : std::span<const ClockPoint>());
    }
  }
  communicators.write(writer);
  check(OTF2_Archive_CloseDefFiles(archive.get()));
  archive.deliver_locations();
  archive.deliver_anchor();
  return survey.summary;
}

void remove_parts(const std::string& run_directory, const profile::Profile& profile) {
  for (const profile::PackedRank& rank : profile.ranks) {
    unlink(part_path(run_directory, rank.rank).c_str());
  }
}

}  // namespace waitscope::trace::otf2
