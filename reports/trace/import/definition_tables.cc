#include "aggregator/profile/definition_rows.h"
#include "reports/trace/import/tables.h"

namespace waitscope::trace {
namespace {

using profile::RegionKind;

struct Rows {
  std::vector<profile::RegionRow> regions;
  std::vector<profile::NodeRow> nodes;
  std::vector<profile::FrameRow> frames;
  std::vector<profile::SymbolRow> symbols;
};

// A frame in no module stands for the region's place. Only a function's has a name: the function
// that holds any other region is the one that the trace shows around it.
Id add_frame(const RegionDefinition& region, Rows& rows) {
  const bool is_function = region.kind == RegionKind::kFunction;
  const std::string function = is_function ? region.name : "";
  const Id frame = combine(combine(id_of(function), id_of(region.file)), region.line);
  rows.frames.push_back({.id = frame, .caller = profile::kSiteOnly, .offset = frame});
  rows.symbols.push_back({.offset = frame,
                          .function = function,
                          .linkage_name = is_function ? region.linkage_name : "",
                          .file = region.file,
                          .line = region.line,
                          .function_line = region.line});
  return frame;
}

}  // namespace

void add_definitions(const Definitions& definitions, const Tallies& tallies,
                     profile::Tables& shared) {
  Rows rows;
  std::vector<Id> frames(definitions.regions.size());
  for (const TraceNode& node : tallies.nodes) {
    if (node.region == kNoIndex) continue;
    const RegionDefinition& region = definitions.regions[node.region];
    const Id region_id = combine(id_of(region.name), static_cast<std::uint64_t>(region.kind));
    if (frames[node.region] == 0) {
      frames[node.region] = add_frame(region, rows);
      rows.regions.push_back({region_id, region.kind, region.name});
    }
    const Id parent = node.parent == kNoIndex ? 0 : tallies.nodes[node.parent].id;
    rows.nodes.push_back({node.id, parent, region_id, frames[node.region]});
    if (const std::optional<NodePart> part = part_of(region.kind)) {
      rows.regions.push_back({id_of(part->name), part->kind, part->name});
      rows.nodes.push_back({part->id_under(node.id), node.id, id_of(part->name)});
    }
  }
  shared.add(rows.regions);
  shared.add(rows.nodes);
  shared.add(rows.frames);
  shared.add(rows.symbols);
}

}  // namespace waitscope::trace
