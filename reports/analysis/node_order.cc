#include "reports/analysis/node_order.h"

#include <algorithm>
#include <unordered_map>

#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/run_rows.h"
#include "reports/analysis/names.h"
#include "support/file.h"

namespace waitscope::analysis {
namespace {

using profile::RegionKind;

RegionKind known_kind(RegionKind kind) {
  const bool is_known = kind <= RegionKind::kFunction || is_mpi(kind) || is_openmp(kind) ||
                        activity_of(kind) != profile::Activity::kCompute;
  return is_known ? kind : RegionKind::kUser;
}

}  // namespace

NodeOrder::NodeOrder(const profile::Tables& shared) : nodes(1) {
  const auto run = shared.only_row<profile::RunRow>();
  names = {plain_text(base_name(run.program)), "[unknown region]"};
  std::unordered_map<Id, std::pair<Index, RegionKind>> regions;
  for (const profile::RegionRow& row : shared.rows<profile::RegionRow>()) {
    regions.try_emplace(row.id, names.size(), known_kind(row.kind));
    names.push_back(plain_text(row.name));
  }

  const auto rows = shared.rows<profile::NodeRow>();
  std::vector<OrderedNode> unordered;
  std::vector<Id> parents;
  std::unordered_map<Id, std::vector<Index>> children;
  for (const profile::NodeRow& row : rows) {
    const auto [name, kind] = regions.try_emplace(row.region, 1, RegionKind::kUser).first->second;
    if (kind == RegionKind::kThread) {
      nodes[0].id = row.id;
    } else if (children.try_emplace(row.id).second) {
      unordered.push_back({row.id, 0, row.frame, name, kind});
      parents.push_back(row.parent);
    }
  }
  std::vector<Index> pending;
  for (Index i = 0; i < unordered.size(); ++i) {
    const auto parent = children.find(parents[i]);
    (parent == children.end() ? pending : parent->second).push_back(i);
  }
  while (!pending.empty()) {
    nodes.push_back(unordered[pending.back()]);
    pending.pop_back();
    for (const Index child : children[nodes.back().id]) {
      unordered[child].parent = nodes.size() - 1;
      pending.push_back(child);
    }
  }

  const auto is_finalize = [&](const OrderedNode& node) {
    return node.kind == RegionKind::kMpiLifecycle && names[node.name] == kFinalizeName;
  };
  if (run.uses_mpi && std::ranges::none_of(nodes, is_finalize)) {
    nodes.push_back(
        {id_of(kFinalizeName), 0, 0, static_cast<Index>(names.size()), RegionKind::kMpiLifecycle});
    names.emplace_back(kFinalizeName);
  }
}

}  // namespace waitscope::analysis
