#include "reports/trace/replay/ledger.h"

namespace waitscope::trace {
namespace {

template <typename Row>
void add_by_rank(const std::vector<std::vector<Row>>& rows, ReplayResult& result) {
  for (std::size_t rank = 0; rank < rows.size(); ++rank) result.ranks[rank].add(rows[rank]);
}

}  // namespace

void Ledger::write_waits(ReplayResult& result) const {
  const std::size_t ranks = definitions_.ranks.size();
  std::vector<std::vector<profile::ExactWaitRow>> waits(ranks);
  for (const Wait& wait : waits_) {
    const Cell& cell = cells[wait.cell];
    const Location& at = definitions_.locations[cell.location];
    if (wait.ns == 0) continue;
    waits[at.rank].push_back(
        {at.thread, nodes_[cell.node].id, wait.pattern, wait.late_rank, wait.count, wait.ns});
  }
  add_by_rank(waits, result);

  std::vector<std::vector<profile::CausedWaitRow>> caused(ranks);
  for (const Caused& each : caused_) caused[each.rank].push_back({nodes_[each.node].id, each.ns});
  add_by_rank(caused, result);

  std::vector<std::vector<profile::TracedCallRow>> calls(ranks);
  for (const Cell& cell : cells) {
    const TraceNode& node = nodes_[cell.node];
    const Location& at = definitions_.locations[cell.location];
    if (cell.self_ns == 0 || cell.node == 0 || !is_mpi(kinds_[node.region])) continue;
    calls[at.rank].push_back({at.thread, node.id, cell.self_ns, cell.unpaired_ns});
  }
  add_by_rank(calls, result);
}

void Ledger::write_stretches(const PathStore::Summary& path, ReplayResult& result) const {
  std::vector<std::uint64_t> critical_ns(stretches.size());
  for (const auto& [stretch, ns] : path.amounts) critical_ns[stretch] = ns;
  std::vector<std::vector<profile::CriticalRow>> critical(definitions_.ranks.size());
  std::vector<profile::StretchRow> rows;
  FlatMap<std::uint32_t> row_index;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const Stretch& stretch = stretches[i];
    if (stretch.busy_ns + critical_ns[i] == 0) continue;
    const Cell& cell = cells[stretch.cell];
    const Id node = nodes_[cell.node].id;
    const Id next = stretch.next_node == kNoIndex ? 0 : nodes_[stretch.next_node].id;
    const auto [index, is_new] = row_index.add(key_of(cell.node, stretch.next_node));
    if (is_new) {
      index = rows.size();
      rows.push_back({node, next});
    }
    profile::StretchRow& row = rows[index];
    if (row.next_wait == 0 || critical_ns[i] > row.critical_ns) {
      row.next_wait = nodes_[stretch.next_wait].id;
    }
    row.busy_ns += stretch.busy_ns;
    row.critical_ns += critical_ns[i];
    const Location& at = definitions_.locations[cell.location];
    if (critical_ns[i] > 0) critical[at.rank].push_back({at.thread, node, next, critical_ns[i]});
  }
  result.shared.add(rows);
  add_by_rank(critical, result);
}

void Ledger::write(const PathStore::Summary& path, std::uint64_t end_ns,
                   ReplayResult& result) const {
  result.ranks.resize(definitions_.ranks.size());
  write_waits(result);
  write_stretches(path, result);
  if (path.stays.empty()) return;
  result.origin_ns = path.stays.front().since_ns;
  std::vector<profile::CriticalSegmentRow> segments;
  for (std::size_t i = 0; i < path.stays.size(); ++i) {
    const Location& at = definitions_.locations[path.stays[i].location];
    const std::uint64_t to_ns = i + 1 < path.stays.size() ? path.stays[i + 1].since_ns : end_ns;
    segments.push_back(
        {path.stays[i].since_ns - result.origin_ns, to_ns - result.origin_ns,
         path.stays[i].paused_ns - std::min(path.stays[i].paused_ns, path.stays.front().paused_ns),
         at.rank, at.thread});
  }
  result.shared.add(segments);
}

}  // namespace waitscope::trace
