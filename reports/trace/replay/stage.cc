#include "reports/trace/replay/stage.h"

#include <algorithm>

namespace waitscope::trace {
namespace {

constexpr std::size_t kMostShifts = 1024;
// More than rounding can undo when the shifts become offsets.
constexpr std::uint64_t kLeastLatencyNs = 4;

}  // namespace

Stage::Stage(const Archive& archive, const ReplayOptions& options)
    : definitions(archive.definitions()),
      is_waitscopes(definitions.is_waitscopes()),
      observer(options.observer),
      paths(definitions.end_ns - definitions.begin_ns),
      feed(archive, options.corrections),
      ledger(definitions, options),
      strands(definitions.locations.size()),
      ranks(definitions.ranks.size()),
      agenda(definitions.ranks.size()) {
  for (std::uint32_t i = 0; i < strands.size(); ++i) {
    strands[i].rank = definitions.locations[i].rank;
    strands[i].here.location = i;
    strands[i].stack.push_back({ledger.cell_of(i, 0)});
  }
}

void Stage::pass(Strand& strand, std::uint64_t now, Cause cause, std::uint32_t stretch) {
  const RankState& rank = ranks[strand.rank];
  const Frame& frame = strand.stack.back();
  Mark& here = strand.here;
  std::uint64_t from = std::exchange(here.time, now);
  if (saw_pause) {
    const std::uint64_t paused_ns = rank.paused_until(now);
    from += paused_ns - std::min(paused_ns, std::exchange(strand.paused_ns, paused_ns));
  }
  if (from >= now) return;
  if (observer != nullptr) observer->on_time(here.location, frame.node, from, now);
  from = std::max(from, rank.counts_from_ns);
  if (from >= now || !rank.is_counting || (strand.is_worker && strand.stack.size() == 1)) return;

  Ledger::Cell& cell = ledger.cells[frame.cell];
  cell.self_ns += now - from;
  if (stretch == kNoIndex) stretch = cell.last_stretch;
  if (cause.mark != nullptr && cause.mark->time > from) {
    const std::uint64_t until = std::min(cause.mark->time, now);
    ledger.add_wait(frame.cell, cause.pattern, strands[cause.mark->location].rank, until - from);
    here.path = cause.mark->path;
    from = until;
  }
  Ledger::Stretch& its = ledger.stretches[stretch];
  its.busy_ns += now - from;
  if (!std::exchange(its.awaits_next_wait, true)) {
    (frame.parallel_node != 0 ? strand.before_barrier : strand.before_mpi).push_back(stretch);
  }
  paths.extend(here.path, stretch, {from, strand.paused_ns, here.location}, now);
}

Mark Stage::mark_at(const Strand& strand, std::uint64_t now) {
  Mark mark = strand.here;
  const RankState& rank = ranks[strand.rank];
  const std::uint64_t from =
      std::max(mark.time + (rank.paused_until(now) - strand.paused_ns), rank.counts_from_ns);
  if (from < now && rank.is_counting && strand.has_begun) {
    const std::uint32_t stretch = ledger.cells[strand.stack.back().cell].last_stretch;
    paths.extend(mark.path, stretch, {from, rank.paused_until(now), mark.location}, now);
  }
  mark.time = now;
  return mark;
}

void Stage::follow(Strand& strand, const Mark& mark, std::uint32_t cell) {
  Mark& here = strand.here;
  if (!ranks[strand.rank].is_counting) return;
  here.path = mark.path;
  if (mark.time >= here.time) return;
  paths.extend(here.path, ledger.cells[cell].last_stretch,
               {mark.time, strand.paused_ns, here.location}, here.time);
}

void Stage::name_next_wait(std::vector<std::uint32_t>& stretches, std::uint32_t node) {
  for (const std::uint32_t stretch : stretches) {
    ledger.stretches[stretch].next_wait = node;
    ledger.stretches[stretch].awaits_next_wait = false;
  }
  stretches.clear();
}

void Stage::shift(std::uint32_t rank, std::uint64_t at_ns, std::uint64_t by_ns) {
  shifts.resize(ranks.size());
  shifts_are_thinned.resize(ranks.size());
  std::vector<ClockPoint>& points = shifts[rank];
  if (points.size() == kMostShifts) {
    std::size_t count = 0;
    std::erase_if(points, [&](const ClockPoint&) { return count++ % 2 == 1; });
    shifts_are_thinned[rank] = true;
  }
  const auto offset = static_cast<std::int64_t>(ranks[rank].shift_ns += by_ns + kLeastLatencyNs);
  if (points.empty() || at_ns > points.back().time) points.push_back({at_ns, offset});
  points.back().offset = offset;
}

void Stage::complain(const std::string& what) {
  if (problem.empty()) problem = what;
}

}  // namespace waitscope::trace
