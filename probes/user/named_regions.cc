#include "probes/user/named_regions.h"

#include <fmt/core.h>

#include "probes/user/filtering.h"
#include "runtime/runtime.h"
#include "support/contain.h"

namespace waitscope::user {
namespace {

enum Mistake {
  kTooManyNames,
  kEndWithoutBegin,
  kOverlap,
  kEndInsideConstruct,
  kUnended,
  kMistakes
};

struct Wording {
  const char* code;
  const char* text;  // Its {} is the region's name.
};

constexpr std::array<Wording, kMistakes> kWordings = {{
    {"user-names",
     "A thread used over 10000 names for user regions, so \"{}\" and later ones are shown together "
     "as (other regions). Leave counters and the like out of the names."},
    {"user-unbalanced-end",
     "User regions are unbalanced: \"{}\" was ended where it was not open, and such ends are "
     "ignored. A region must begin and end on one thread, inside one OpenMP construct."},
    {"user-overlap",
     "User regions overlap: \"{}\" was ended while a region inside it was still open. The inner "
     "one carries on outside it."},
    {"user-crossing",
     "User regions are unbalanced: \"{}\" was ended inside an OpenMP construct or a call in which "
     "it did not begin, so it is counted until its thread next begins or ends a region."},
    {"user-unbalanced-begin",
     "User regions are unbalanced: \"{}\" was begun more often than ended. It is counted until the "
     "end of the OpenMP construct, the thread or the measurement."},
}};
static_assert(NamedRegions::kMostNames == 10'000);

// A mistake in a loop is told only once, and then costs next to nothing.
void tell(Mistake mistake, std::string_view name) {
  static constinit std::array<Relaxed<bool>, kMistakes> has_told{};
  if (has_told[mistake].get()) return;
  has_told[mistake].set(true);
  const record::ToolScope scope;
  contain("noting a user region's mistake", [&] {
    const auto [code, text] = kWordings[mistake];
    runtime::notice(code, fmt::format(fmt::runtime(text), fmt::format("{:.100}", name)));
  });
}

}  // namespace

NamedRegion& NamedRegions::add(Thread& thread, Id key, std::string_view name) {
  const record::ToolScope scope;
  constexpr record::Need kNeed = record::Need::kSite;
  name = name.empty() ? "(unnamed)" : name.substr(0, kMostNameBytes);
  if (regions_.size() >= kMostNames) {
    tell(kTooManyNames, name);
    return others_;
  }
  auto* text = static_cast<char*>(thread.arena().allocate(name.size(), kNeed));
  if (text == nullptr) return others_;
  const auto* region = thread.arena().make<record::Region>(
      kNeed, record::Region{record::RegionKind::kUser, {text, name.copy(text, name.size())}});
  NamedRegion* added = region == nullptr ? nullptr
                                         : regions_.add(thread.arena(), kNeed, key, Marked{region},
                                                        is_region_excluded(name));
  return added != nullptr ? *added : others_;
}

void NamedRegions::end_slowly(Thread& thread, NamedRegion& what, Ticks now, Overlap overlap) {
  if (what.is_excluded) return;
  const std::string_view name = what.region->name;
  if (what.too_deep > 0) {
    --what.too_deep;
    return what.unended.add(-1);
  }
  marks.close_ended(thread);
  const std::size_t depth = marks.find(thread, what);
  if (depth == 0) return tell(kEndWithoutBegin, name);
  what.unended.add(-1);
  for (std::size_t inner = depth + 1; inner <= thread.depth(); ++inner) {
    const bool is_region = thread.open_node(inner).kind == record::RegionKind::kUser;
    if (is_region && overlap == Overlap::kIsMistake) tell(kOverlap, name);
  }
  if (!marks.close(thread, depth, now)) tell(kEndInsideConstruct, name);
}

void NamedRegions::note_unended() const {
  regions_.for_each([](Id, const NamedRegion& what) {
    if (what.unended.get() > 0) tell(kUnended, what.region->name);
  });
}

}  // namespace waitscope::user
