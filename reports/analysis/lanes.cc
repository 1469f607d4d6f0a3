#include "reports/analysis/lanes.h"

#include <algorithm>
#include <tuple>

namespace waitscope::analysis {
namespace {

constexpr std::size_t kOutliersEachWay = 16;
constexpr std::size_t kMostLanes = 1024;

Index key_of(const PathCell& cell) { return cell.path; }
auto key_of(const LineCell& cell) { return std::tuple(cell.path, cell.file, cell.line); }
constexpr auto kComesFirst = [](const auto& left, const auto& right) {
  return key_of(left) < key_of(right);
};

void add_to(PathCell& into, const PathCell& cell) {
  into.visits += cell.visits;
  into.self_s += cell.self_s;
  into.wait_s += cell.wait_s;
  into.bytes_sent += cell.bytes_sent;
  into.bytes_received += cell.bytes_received;
}
void add_to(LineCell& into, const LineCell& cell) { into.self_s += cell.self_s; }
void add_to(TimeAccount& into, const TimeAccount& time) { into += time; }
void add_to(double& into, double value) { into += value; }
void add_to(TimelineBin& into, const TimelineBin& bin) {
  for (std::size_t i = 0; i < bin.size(); ++i) into[i] += bin[i];
}

template <typename Value>
void add_each(std::vector<Value>& into, const std::vector<Value>& values) {
  if (into.size() < values.size()) into.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) add_to(into[i], values[i]);
}

template <typename Cell>
void sort_and_sum(std::vector<Cell>& cells) {
  if (!std::ranges::is_sorted(cells, kComesFirst)) std::ranges::sort(cells, kComesFirst);
  std::size_t kept = 0;
  for (const Cell& cell : cells) {
    if (kept > 0 && key_of(cells[kept - 1]) == key_of(cell)) {
      add_to(cells[kept - 1], cell);
    } else {
      cells[kept++] = cell;
    }
  }
  cells.resize(kept);
}

template <typename Cell>
void add_cells(std::vector<Cell>& into, const std::vector<Cell>& cells) {
  const std::size_t known = into.size();
  std::size_t next = 0;
  for (const Cell& cell : cells) {
    while (next < known && kComesFirst(into[next], cell)) ++next;
    if (next < known && key_of(into[next]) == key_of(cell)) {
      add_to(into[next], cell);
    } else {
      into.push_back(cell);
    }
  }
  std::ranges::inplace_merge(into, into.begin() + known, kComesFirst);
}

void add_to(Lane& into, const Lane& lane) {
  into.last_thread = std::max(into.last_thread, lane.last_thread);
  into.time += lane.time;
  into.cpu_s += lane.cpu_s;
  add_each(into.user_regions, lane.user_regions);
  add_each(into.timeline, lane.timeline);
  add_each(into.counters, lane.counters);
  add_cells(into.paths, lane.paths);
  add_cells(into.lines, lane.lines);
}

}  // namespace

void sort_cells(Lane& lane) {
  sort_and_sum(lane.paths);
  sort_and_sum(lane.lines);
}

Grouping::Grouping(std::size_t rank_count, Analysis& analysis)
    : analysis_(analysis),
      rank_count_(rank_count),
      ranges_(rank_count <= kMostGroups ? rank_count : kMostGroups - 2 * kOutliersEachWay),
      most_lanes_(kMostLanes / std::clamp<std::size_t>(rank_count, 1, kMostGroups)) {}

void Grouping::add(std::vector<Lane> lanes) {
  Candidate rank{static_cast<Index>(analysis_.ranks.size() - 1),
                 analysis_.ranks.back().time[TimeClass::kCompute], std::move(lanes)};
  // Each list keeps the largest keys, and passes on the rank that drops out of it.
  for (std::vector<Candidate>* list : {&busiest_, &idlest_}) {
    if (rank_count_ <= kMostGroups) break;
    if (list->size() < kOutliersEachWay) return list->push_back(std::move(rank));
    Candidate& weakest = *std::ranges::min_element(*list, {}, &Candidate::key);
    if (rank.key > weakest.key) std::swap(rank, weakest);
    rank.key = -rank.key;
  }
  RankGroup& range = ranges_[rank.position * ranges_.size() / rank_count_];
  join(range, std::move(rank));
}

void Grouping::join(RankGroup& group, Candidate rank) const {
  group.ranks.push_back(analysis_.ranks[rank.position].rank);
  for (Lane& lane : rank.lanes) {
    lane.thread = std::min(lane.thread, most_lanes_ - 1);
    const auto place = std::ranges::lower_bound(group.lanes, lane.thread, {}, &Lane::thread);
    if (place != group.lanes.end() && place->thread == lane.thread) {
      add_to(*place, lane);
    } else {
      group.lanes.insert(place, std::move(lane));
    }
  }
}

void Grouping::finish() {
  std::vector<RankGroup>& groups = analysis_.groups = std::move(ranges_);
  std::erase_if(groups, [](const RankGroup& group) { return group.ranks.empty(); });
  for (std::vector<Candidate>* list : {&busiest_, &idlest_}) {
    for (Candidate& rank : *list) {
      groups.push_back({.is_outlier = true});
      join(groups.back(), std::move(rank));
    }
  }
  for (RankGroup& group : groups) std::ranges::sort(group.ranks);
  std::ranges::sort(groups, {}, [](const RankGroup& group) { return group.ranks.front(); });
  for (Index i = 0; i < groups.size(); ++i) {
    for (const std::uint32_t rank : groups[i].ranks) {
      std::ranges::lower_bound(analysis_.ranks, rank, {}, &Rank::rank)->group = i;
    }
  }
}

}  // namespace waitscope::analysis
