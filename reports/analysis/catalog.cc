#include "reports/analysis/catalog.h"

#include <unordered_map>
#include <utility>

#include "reports/analysis/call_tree.h"
#include "reports/analysis/node_order.h"
#include "support/words.h"

namespace waitscope::analysis {
namespace {

using profile::Activity;
using profile::RegionKind;

RegionType type_of(RegionKind kind) {
  if (is_mpi(kind)) return RegionType::kMpi;
  if (is_openmp(kind)) return RegionType::kOmp;
  if (kind == RegionKind::kIo) return RegionType::kIo;
  return activity_of(kind) == Activity::kLock ? RegionType::kPthread : RegionType::kUsr;
}

bool is_part_of_parent(RegionKind kind) {
  return kind == RegionKind::kOmpLockWait || kind == RegionKind::kOmpOverhead;
}

// A layer between the program and the call that was recorded, though linked into the program.
bool is_binding(const Code& code, const StackEntry& entry, const Region& region) {
  const std::string& function = code.function_name(entry.place.function);
  if (region.type == RegionType::kMpi) {
    const std::string call = lower_case(region.name) + "_";
    const std::string name = lower_case(function);
    return function.starts_with("MPI::") || name == call || name.starts_with(call + "f08");
  }
  return region.type != RegionType::kOmp &&
         (entry.is_system || function.starts_with("waitscope::waitscope_"));
}

}  // namespace

struct Catalog::Builder {
  Builder(const profile::Tables& shared, Analysis& analysis)
      : analysis(analysis), stacks(shared, analysis.code), tree(analysis, stacks) {}

  // The stack that the paths inside `node` are set against.
  Stack enclosing(const Node& node, const Stack& inner) {
    const bool runs_bodies =
        node.kind == RegionKind::kOmpParallel || node.kind == RegionKind::kOmpTask;
    if (node.frame == 0 || (runs_bodies && inner.start == profile::kOpenMpBody)) return {};
    return site_stack(node.frame, analysis.regions[node.region]);
  }

  Stack site_stack(Id frame, const Region& region) {
    Stack stack = stacks.at(frame);
    if (region.kind == RegionKind::kFunction) {
      stack.trim([](const StackEntry& entry) { return entry.is_inlined; });
    } else {
      stack.trim([&](const StackEntry& entry) { return is_binding(analysis.code, entry, region); });
    }
    return stack;
  }

  Index add_region(Region region) {
    const Place& site = region.site;
    const Id key = combine(combine(id_of(region.name), static_cast<std::uint64_t>(region.kind)),
                           combine(combine(site.function, site.file), site.line));
    const auto [known, is_new] = regions.try_emplace(key, analysis.regions.size());
    if (is_new) analysis.regions.push_back(std::move(region));
    return known->second;
  }

  Index add_user_region(const std::string& name) {
    const auto [known, is_new] = user_regions.try_emplace(name, analysis.user_regions.size());
    if (is_new) analysis.user_regions.push_back({name});
    return known->second;
  }

  void place(Node& node, const Node& parent, Id own_frame, const std::string& name) {
    if (is_part_of_parent(node.kind)) {
      node.region = parent.region;
      node.path = node.kind == RegionKind::kOmpLockWait ? parent.path : overhead_path(parent);
      return;
    }
    Region region{.kind = node.kind, .type = type_of(node.kind), .name = name};
    const Stack stack = own_frame == 0 ? Stack{} : site_stack(own_frame, region);
    region.site =
        stack.entries.empty() ? analysis.regions[parent.region].site : stack.entries.back().place;
    if (node.kind == RegionKind::kFunction && !stack.entries.empty()) {
      region.name = analysis.code.function_name(region.site.function);
      node.region = add_region(region);
      node.path = tree.child(
          parent.path,
          {.kind = PathKind::kFunction, .function = region.site.function, .region = node.region});
      return;
    }
    const Index caller = tree.descend(parent.path, enclosing(parent, stack), stack);
    region.site.function = analysis.paths[caller].function;
    node.region = add_region(region);
    node.path = tree.child(
        caller, {.kind = PathKind::kRegion,
                 .function = region.site.function,
                 .region = node.region,
                 .user_region = node.kind == RegionKind::kUser ? add_user_region(name) : kNone,
                 .time_class = time_class_of(node.kind)});
  }

  Index overhead_path(const Node& node) {
    return tree.child(node.path, {.kind = PathKind::kRuntime,
                                  .function = stacks.placeholder("omp runtime"),
                                  .time_class = TimeClass::kOmpOverhead});
  }

  Analysis& analysis;
  Stacks stacks;
  CallTree tree;
  std::unordered_map<Id, Index> nodes;
  std::unordered_map<Id, Index> regions;
  std::unordered_map<std::string, Index> user_regions;
  std::unordered_map<Id, StackPosition> positions;
};

Catalog::Catalog(const profile::Tables& shared, Analysis& analysis)
    : builder_(std::make_unique<Builder>(shared, analysis)) {
  const NodeOrder order(shared);
  analysis.paths[0].region =
      builder_->add_region({.kind = RegionKind::kThread, .name = order.names[0]});
  nodes_.push_back({.id = order.nodes[0].id, .region = 0});
  for (Index i = 1; i < order.nodes.size(); ++i) {
    const OrderedNode& row = order.nodes[i];
    const Node& parent = nodes_[row.parent];
    Node node{.id = row.id,
              .parent = row.parent,
              .kind = row.kind,
              .parallel = row.kind == RegionKind::kOmpParallel ? i : parent.parallel,
              .frame = row.frame != 0 ? row.frame : parent.frame};
    builder_->place(node, parent, row.frame, order.names[row.name]);
    builder_->nodes.emplace(row.id, i);
    node.is_finalize =
        row.kind == RegionKind::kMpiLifecycle && order.names[row.name] == kFinalizeName;
    if (node.is_finalize) finalize_node_ = i;
    nodes_.push_back(node);
  }
  link_ancestors(analysis);
}

Catalog::~Catalog() = default;

void Catalog::link_ancestors(Analysis& analysis) {
  std::vector<bool> leads_to_runtime(nodes_.size());
  for (Index i = nodes_.size(); i-- > 0;) {
    Node& node = nodes_[i];
    node.subtree_end = std::max(node.subtree_end, i + 1);
    RegionType& type = analysis.regions[node.region].type;
    if (type == RegionType::kUsr && leads_to_runtime[i]) type = RegionType::kCom;
    if (i == 0) break;
    nodes_[node.parent].subtree_end = std::max(nodes_[node.parent].subtree_end, node.subtree_end);
    if (leads_to_runtime[i] || is_mpi(node.kind) || is_openmp(node.kind)) {
      leads_to_runtime[node.parent] = true;
    }
  }
  std::vector<Index> region_open_until(analysis.regions.size());
  for (Index i = 0; i < nodes_.size(); ++i) {
    Node& node = nodes_[i];
    node.is_recursive = i < region_open_until[node.region];
    if (!node.is_recursive) region_open_until[node.region] = node.subtree_end;
  }
  std::vector<Index> user_open_until(analysis.user_regions.size());
  for (Index i = 1; i < nodes_.size(); ++i) {
    Node& node = nodes_[i];
    node.user_node = nodes_[node.parent].user_node;
    const Index user =
        node.kind == RegionKind::kUser ? analysis.paths[node.path].user_region : kNone;
    if (user == kNone || i < user_open_until[user]) continue;
    user_open_until[user] = node.subtree_end;
    node.outer_user_node = std::exchange(node.user_node, i);
  }
}

Index Catalog::find_node(Id id) const {
  const auto found = builder_->nodes.find(id);
  return found == builder_->nodes.end() ? 0 : found->second;
}

StackPosition Catalog::locate(Index node, Id frame) {
  const auto [known, is_new] = builder_->positions.try_emplace(combine(frame, node));
  if (!is_new) return known->second;
  Stack stack = frame == 0 ? Stack{} : builder_->stacks.at(frame);
  // A vector's operator[] is no hotspot of its own: the line that uses it is.
  stack.trim([](const StackEntry& entry) { return entry.is_inlined && entry.is_system; });
  StackPosition& position = known->second;
  position.path =
      builder_->tree.descend(nodes_[node].path, builder_->enclosing(nodes_[node], stack), stack);
  if (!stack.entries.empty()) position.place = stack.entries.back().place;
  position.place.function = builder_->analysis.paths[position.path].function;
  position.is_cut = frame != 0 && stack.start == profile::kCut;
  return position;
}

Index Catalog::off_processor_path(Index node) {
  return builder_->tree.child(nodes_[node].path, {.kind = PathKind::kOffProcessor});
}

Index Catalog::overhead_path(Index node) { return builder_->overhead_path(nodes_[node]); }

Index Catalog::runtime_path(Index path, std::string_view name) {
  return builder_->tree.child(
      path, {.kind = PathKind::kRuntime, .function = builder_->stacks.placeholder(name)});
}

std::vector<Place> Catalog::stack(Id frame) {
  std::vector<Place> places;
  for (const StackEntry& entry : builder_->stacks.at(frame).entries) places.push_back(entry.place);
  return places;
}

Place Catalog::user_place(Id frame) {
  Stack stack = builder_->stacks.at(frame);
  stack.trim([](const StackEntry& entry) { return entry.is_system; });
  return stack.entries.empty() ? Place{} : stack.entries.back().place;
}

}  // namespace waitscope::analysis
