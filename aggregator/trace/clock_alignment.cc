#include "aggregator/trace/clock_alignment.h"

#include <algorithm>
#include <cstring>

#include "aggregator/merge/tree.h"
#include "aggregator/merge/tree_shape.h"
#include "aggregator/profile/packing.h"
#include "support/contain.h"

namespace waitscope::trace {
namespace {

using Point = ClockAlignment::Point;

constexpr int kRounds = 12;
constexpr std::uint64_t kRoundingNs = 10;

// The line of each host's first rank.
struct HostClockRow {
  Id host;
  std::uint32_t rank;
  Ticks origin;
  std::uint64_t origin_ns;
  std::uint64_t slope_bits;
  std::uint64_t error_ns;
  WAITSCOPE_TABLE(HostClockRow, "host_clocks", KEY(host), LEAST(rank), FOLLOW(origin),
                  FOLLOW(origin_ns), FOLLOW(slope_bits), FOLLOW(error_ns));
};

ClockLine line_from(const Point& point, double slope = clock::nanoseconds_per_tick()) {
  return {point.ticks, point.ns, std::bit_cast<std::uint64_t>(slope)};
}

std::uint64_t distance(const ClockLine& line, const Point& point) {
  const std::uint64_t ns = line.at(point.ticks);
  return std::max(ns, point.ns) - std::min(ns, point.ns);
}

// The parent read its clock between the question and the answer, so the quickest exchange is best.
Point ask_parent(merge::Transport& transport, Point best) {
  const double slope = clock::nanoseconds_per_tick();
  const std::uint32_t parent = merge::parent_of(transport.rank);
  best.error_ns = ~std::uint32_t{0};
  for (int round = 0; round < kRounds; ++round) {
    const Ticks before = clock::wall();
    transport.send(parent, "");
    const std::string answer = transport.receive(parent);
    const Ticks half_trip = clock::elapsed(before, clock::wall()) / 2;
    Point point{};
    if (answer.size() != sizeof point) continue;
    std::memcpy(&point, answer.data(), sizeof point);
    point.ticks = before + half_trip;
    point.error_ns += static_cast<std::uint64_t>(static_cast<double>(half_trip) * slope);
    if (point.error_ns < best.error_ns) best = point;
  }
  return best;
}

// `own` counts on rank 0 alone.
Point compare_clocks(merge::Transport& transport, Point own) {
  if (transport.rank != 0) own = ask_parent(transport, own);
  const ClockLine line = line_from(own);
  merge::for_each_child(transport, [&](std::uint32_t child, std::uint32_t) {
    for (int round = 0; round < kRounds; ++round) {
      transport.receive(child);
      const Point answer{0, line.at(clock::wall()), own.error_ns};
      transport.send(child, {reinterpret_cast<const char*>(&answer), sizeof answer});
    }
  });
  return own;
}

ClockLine line_through(const Point& start, const Point& end) {
  // In a short run, the error of the two points would stretch every duration.
  const ClockLine steady = line_from(start);
  const std::uint64_t error_ns = start.error_ns + end.error_ns + kRoundingNs;
  const bool is_short = end.ns < start.ns + 1000 * error_ns;
  if (is_short && distance(steady, end) <= error_ns) return steady;
  return line_from(start, static_cast<double>(clock::elapsed(start.ns, end.ns)) /
                              static_cast<double>(end.ticks - start.ticks));
}

std::vector<HostClockRow> share(merge::Transport& transport, const HostClockRow& own) {
  std::optional<profile::Tables> tables;
  contain("aligning clocks", [&] { tables.emplace().add<HostClockRow>({own}); });
  tables = merge::reduce(transport, std::move(tables));
  std::string packed;
  if (tables) contain("aligning clocks", [&] { packed = profile::pack(*tables); });
  packed = merge::broadcast(transport, std::move(packed));
  std::vector<HostClockRow> rows;
  contain("aligning clocks", [&] { rows = profile::unpack(packed).rows<HostClockRow>(); });
  return rows;
}

}  // namespace

ClockAlignment::ClockAlignment(merge::Transport& transport) noexcept
    : start_(compare_clocks(transport, {clock::wall(), clock::monotonic_ns(), 0})) {}

ClockLine ClockAlignment::finish(merge::Transport& transport, Id host) const noexcept {
  const Ticks now = clock::wall();
  const Point end = compare_clocks(transport, {now, line_from(start_).at(now), 0});
  const ClockLine own = line_through(start_, end);
  const std::uint64_t error_ns = start_.error_ns + end.error_ns + kRoundingNs;
  const std::vector<HostClockRow> rows =
      share(transport, {host, transport.rank, own.origin, own.origin_ns, own.slope_bits, error_ns});
  // Containers on one machine have names of their own, and may still have rank 0's clock.
  ClockLine chosen = own;
  for (const HostClockRow& row : rows) {
    const ClockLine line{row.origin, row.origin_ns, row.slope_bits};
    const bool fits =
        std::max(distance(line, start_), distance(line, end)) <= error_ns + row.error_ns;
    if (fits && row.rank == 0) return line;
    if (fits && row.host == host) chosen = line;
  }
  return chosen;
}

}  // namespace waitscope::trace
