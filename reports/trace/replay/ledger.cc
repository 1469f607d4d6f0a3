#include "reports/trace/replay/ledger.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

constexpr std::size_t kMostNodes = 1 << 20;  // Further regions count as the enclosing one.
// Past these, further late ranks are told apart only in the job's sum for a node.
constexpr std::size_t kMostWaits = 1 << 20;
constexpr std::uint32_t kMostWaitsOfCell = 64;

}  // namespace

Ledger::Ledger(const Definitions& definitions, const ReplayOptions& options)
    : definitions_(definitions),
      observer_(options.observer),
      has_known_nodes_(!options.nodes.empty()),
      stretches_of_(definitions.locations.size()),
      waits_of_(definitions.locations.size()) {
  const auto root =
      std::ranges::find(options.nodes, profile::RegionKind::kThread, &KnownNode::kind);
  add_node({root == options.nodes.end() ? 0 : root->id});
  for (std::uint32_t i = 0; i < definitions.regions.size(); ++i) {
    const RegionDefinition& region = definitions.regions[i];
    const bool is_known = region.ref < options.nodes.size();
    kinds_.push_back(is_known ? options.nodes[region.ref].kind : region.kind);
    if (has_known_nodes_) add_node({is_known ? options.nodes[region.ref].id : 0, kNoIndex, i});
  }
}

void Ledger::add_node(const TraceNode& node) {
  nodes_.push_back(node);
  if (observer_ != nullptr) observer_->on_node(node);
}

// Tools may define one region several times, as for each process.
std::uint32_t Ledger::derive_node(std::uint32_t parent, std::uint32_t region) {
  if (const std::uint32_t* known = children_.find(key_of(parent, region))) return *known;
  if (nodes_.size() >= kMostNodes) return parent;
  const RegionDefinition& its = definitions_.regions[region];
  const Id id = combine(combine(combine(nodes_[parent].id, id_of(its.name)), id_of(its.file)),
                        key_of(static_cast<std::uint32_t>(its.kind), its.line));
  const auto [node, is_new] = nodes_by_id_.add(id);
  if (is_new) {
    node = nodes_.size();
    add_node({id, parent, region});
  }
  return children_[key_of(parent, region)] = node;
}

std::uint32_t Ledger::cell_of(std::uint32_t location, std::uint32_t node) {
  const auto [cell, is_new] = cell_index_.add(key_of(location, node));
  if (!is_new) return cell;
  cell = cells.size();
  const auto stretch = static_cast<std::uint32_t>(stretches.size());
  cells.push_back({location, node, stretch, stretch});
  stretches.push_back({cell});
  stretches_of_[location].push_back(stretch);
  return cell;
}

std::uint32_t Ledger::find_stretch(std::uint32_t cell, std::uint32_t next_node) {
  const auto [stretch, is_new] = stretch_index_.add(key_of(cell, next_node));
  if (is_new) {
    const std::uint32_t location = cells[cell].location;
    const std::uint32_t next_cell = cell_of(location, next_node);
    stretch = stretches.size();
    stretches.push_back({cell, next_node, next_cell});
    stretches_of_[location].push_back(stretch);
  }
  stretches[cells[cell].recent_stretch].successor = stretch;
  return cells[cell].recent_stretch = stretch;
}

void Ledger::add_wait(std::uint32_t cell, profile::WaitPattern pattern, std::uint32_t late_rank,
                      std::uint64_t wait_ns) {
  if (wait_ns == 0) return;
  if (pattern < profile::WaitPattern::kOmpBarrier && late_rank != profile::kOtherRanks) {
    const auto [index, is_new] = caused_index_.add(key_of(cells[cell].node, late_rank));
    if (is_new) {
      index = caused_.size();
      caused_.push_back({cells[cell].node, late_rank});
    }
    caused_[index].ns += wait_ns;
  }
  const auto key = [&] { return combine(key_of(cell, late_rank), static_cast<Id>(pattern)); };
  const bool is_full = waits_.size() >= kMostWaits || cells[cell].kinds_of_wait >= kMostWaitsOfCell;
  if (is_full && wait_index_.find(key()) == nullptr) late_rank = profile::kOtherRanks;
  const auto [index, is_new] = wait_index_.add(key());
  if (is_new) {
    index = waits_.size();
    waits_.push_back({cell, pattern, late_rank});
    ++cells[cell].kinds_of_wait;
    waits_of_[cells[cell].location].push_back(index);
  }
  ++waits_[index].count;
  waits_[index].ns += wait_ns;
}

void Ledger::clear(std::uint32_t location) {
  for (const std::uint32_t index : stretches_of_[location]) {
    Cell& cell = cells[stretches[index].cell];
    stretches[index].busy_ns = cell.self_ns = cell.unpaired_ns = 0;
  }
  for (const std::uint32_t index : waits_of_[location]) waits_[index].count = waits_[index].ns = 0;
}

}  // namespace waitscope::trace
