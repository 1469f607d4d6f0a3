#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "aggregator/profile/definition_rows.h"
#include "support/clock.h"
#include "support/relaxed.h"

namespace waitscope::record {

using profile::RegionKind;
using Cell = Relaxed<std::uint64_t>;

struct Frame;

// A further figure that each node of a region keeps, in `length` cells. Durations are kept in
// ticks and reach the profile as nanoseconds.
struct Detail {
  const char* name;
  profile::Unit unit = profile::Unit::kCount;
  profile::Combine combine = profile::Combine::kSum;
  std::uint32_t length = 1;
};

// Something that a thread can be in. It must live for ever; its address is its identity.
struct Region {
  RegionKind kind;
  std::string_view name;
  std::span<const Detail> details = {};

  constexpr Id id() const { return combine(id_of(name), static_cast<std::uint64_t>(kind)); }
};

// One thread's figures for one NodeRow. Only that thread writes them.
struct Node {
  // Reasons for Thread::leave to leave the inline path, if the thread is watching for them.
  enum Trait : std::uint8_t { kAny = 1, kRoot = 2, kSynchronises = 4, kTraced = 8 };

  Node(Id id, const Node* parent, const Region& region, const Frame* frame, Cell* details,
       std::uint32_t trace_code);

  Cell visits;
  Cell ticks;
  Cell nested_ticks;  // Of the visits made directly inside this node's.
  Cell least_ticks{~Ticks{0}};
  Cell most_ticks;
  Cell bytes_sent;
  Cell bytes_received;
  Cell* const details;  // The cells of region.details, end to end.

  const std::uint8_t traits;
  const RegionKind kind;
  const bool inside_openmp_body;  // It is, or lies under, a parallel region or a task.
  const std::uint32_t trace_code;
  const Id id;
  const Node* const parent;  // Perhaps another thread's.
  const Region& region;
  const Frame* const frame;

  Cell startup_self_ticks;  // Written once, by the thread that begins the account.
};

}  // namespace waitscope::record
