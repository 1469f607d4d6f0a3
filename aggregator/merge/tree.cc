#include "aggregator/merge/tree.h"

#include "aggregator/merge/tree_shape.h"
#include "support/contain.h"

namespace waitscope::merge {

bool is_true_anywhere(Transport& transport, bool is_true) noexcept {
  for_each_child(transport, [&](std::uint32_t child, std::uint32_t) {
    is_true |= !transport.receive(child).empty();
  });
  const char* text = is_true ? "true" : "";
  if (transport.rank != 0) transport.send(parent_of(transport.rank), text);
  return !broadcast(transport, text).empty();
}

void barrier(Transport& transport) noexcept { is_true_anywhere(transport, false); }

std::string broadcast(Transport& transport, std::string text) noexcept {
  if (transport.rank != 0) text = transport.receive(parent_of(transport.rank));
  for_each_child(transport,
                 [&](std::uint32_t child, std::uint32_t) { transport.send(child, text); });
  return text;
}

void gather_ranks(Transport& transport, std::string own,
                  const std::function<void(const profile::PackedRank&)>& write) noexcept {
  const auto pass_on = [&](const profile::PackedRank& piece) {
    if (transport.rank != 0) {
      transport.send(parent_of(transport.rank), piece.bytes);
    } else if (!piece.bytes.empty()) {
      write(piece);
    }
  };
  pass_on({transport.rank, std::move(own)});
  for_each_child(transport, [&](std::uint32_t child, std::uint32_t end) {
    for (std::uint32_t rank = child; rank < end; ++rank) pass_on({rank, transport.receive(child)});
  });
}

std::optional<profile::Tables> reduce(Transport& transport,
                                      std::optional<profile::Tables> shared) noexcept {
  for_each_child(transport, [&](std::uint32_t child, std::uint32_t) {
    const std::string part = transport.receive(child);
    if (shared && !contain("merging", [&] { shared->merge(profile::unpack(part)); }))
      shared.reset();
  });
  if (transport.rank == 0) return shared;
  std::string packed;
  if (shared) contain("merging", [&] { packed = profile::pack(*shared); });
  transport.send(parent_of(transport.rank), packed);
  return std::nullopt;
}

}  // namespace waitscope::merge
