#pragma once

#include <functional>
#include <optional>

#include "aggregator/merge/transport.h"
#include "aggregator/profile/profile.h"

// Collective steps over a binomial tree. Whatever fails on a rank, it still sends and receives
// every message that the others expect, so no failure becomes a hang.
namespace waitscope::merge {

// Returns once every rank has called it.
void barrier(Transport& transport) noexcept;

// The same, and tells each whether any rank gave true.
bool is_true_anywhere(Transport& transport, bool is_true) noexcept;

// Gives every rank the text of rank 0.
std::string broadcast(Transport& transport, std::string text) noexcept;

// Passes each rank's own tables to rank 0 one at a time, where `write` gets them in rank order.
// It must not throw. Empty bytes stand for a rank that has nothing to give.
void gather_ranks(Transport& transport, std::string own,
                  const std::function<void(const profile::PackedRank&)>& write) noexcept;

// Merges the shared tables up the tree. Rank 0 gets the whole, or nothing if any part is missing.
std::optional<profile::Tables> reduce(Transport& transport,
                                      std::optional<profile::Tables> shared) noexcept;

}  // namespace waitscope::merge
