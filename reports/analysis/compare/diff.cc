#include "reports/analysis/compare/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

// Calls visit(key, before, after) for each key of either, with an empty value for a missing one.
template <typename Key, typename Value>
void for_each_key(const std::map<Key, Value>& before, const std::map<Key, Value>& after,
                  auto visit) {
  for (const auto& [key, value] : before)
    visit(key, value, after.contains(key) ? after.at(key) : Value{});
  for (const auto& [key, value] : after) {
    if (!before.contains(key)) visit(key, Value{}, value);
  }
}

void sort_by_change(auto& changes) {
  std::ranges::stable_sort(changes, std::greater{},
                           [](const Change& change) { return std::abs(change.growth_s()); });
}

// Lines move, so the sites of one name in one function are paired in their order. If their number
// has changed, no pairing can be trusted and they are taken together.
void add_sites(const Digest::SiteName& name, const std::vector<Digest::Site>& before,
               const std::vector<Digest::Site>& after, std::vector<SiteChange>& changes) {
  const bool are_paired = before.size() == after.size() || before.empty() || after.empty();
  const std::size_t first = changes.size();
  changes.resize(first + (are_paired ? std::max(before.size(), after.size()) : 1), {.site = name});
  const auto add = [&](const auto& sites, double Change::* seconds,
                       std::uint64_t SiteChange::* visits) {
    for (std::size_t i = 0; i < sites.size(); ++i) {
      SiteChange& change = changes[first + (are_paired ? i : 0)];
      change.*seconds += sites[i].time_s;
      change.*visits += sites[i].visits;
      change.file = sites[i].file;
      change.line = are_paired ? sites[i].line : 0;
    }
  };
  add(before, &Change::before_s, &SiteChange::before_visits);
  add(after, &Change::after_s, &SiteChange::after_visits);
}

bool is_measured(const std::string& type, const Measured& measured) {
  return type == "MPI"   ? measured.mpi
         : type == "OMP" ? measured.openmp
         : type == "IO"  ? measured.io
                         : type != "PTHREAD" || measured.threads;
}

std::string verdict_of(const Diff& diff) {
  const double before_s = diff.before.run.wall_s;
  const double after_s = diff.after.run.wall_s;
  if (!diff.before.run.complete || !diff.after.run.complete) {
    return fmt::format("The figures cover {} of {} and {} of {}.", duration_text(before_s),
                       diff.before.label, duration_text(after_s), diff.after.label);
  }
  if (std::abs(diff.wall_change) < 0.001)
    return fmt::format("Both runs took {}.", duration_text(after_s));
  return fmt::format("{} took {} ({}) {} than {}.", diff.after.label,
                     duration_text(std::abs(after_s - before_s)),
                     percent_text(std::abs(diff.wall_change)),
                     diff.wall_change > 0 ? "longer" : "less", diff.before.label);
}

void add_notices(Diff& diff) {
  diff.notices = differences_in_measuring(diff.before, diff.after);
  for (const Digest* digest : {&diff.before, &diff.after}) {
    if (!digest->run.complete) {
      diff.notices.push_back(
          fmt::format("{} is a partial run, so wall times cannot be compared: its figures end at "
                      "its last snapshots.",
                      digest->label));
    }
  }
  if (diff.before.run.shape() != diff.after.run.shape()) {
    diff.notices.push_back(
        fmt::format("The runs differ in size ({}; {}), so times summed over ranks and threads "
                    "cannot be compared directly. `waitscope scaling` allows for that.",
                    diff.before.run.shape(), diff.after.run.shape()));
  }
}

}  // namespace

Diff compare(Digest earlier, Digest later) {
  require_same_program(earlier, later);
  Diff diff{std::move(earlier), std::move(later)};
  const Digest& before = diff.before;
  const Digest& after = diff.after;
  if (before.run.wall_s <= 0)
    throw std::runtime_error(
        fmt::format("cannot compare with {}: no time was measured in it", before.label));
  diff.wall_change = after.run.wall_s / before.run.wall_s - 1;
  diff.verdict = verdict_of(diff);
  add_notices(diff);

  for (const auto& [time_class, key, label] : kTimeClasses) {
    const Figure before_s = before.seconds_in(time_class);
    const Figure after_s = after.seconds_in(time_class);
    if (before_s && after_s) diff.classes.push_back({{*before_s, *after_s}, label, key});
  }
  if (before.run.measured.samples == after.run.measured.samples) {
    for_each_key(before.functions, after.functions,
                 [&](const auto& name, double before_s, double after_s) {
                   diff.functions.push_back({{before_s, after_s}, name});
                 });
    for_each_key(before.paths, after.paths,
                 [&](const auto& frames, double before_s, double after_s) {
                   diff.paths.push_back({{before_s, after_s}, frames});
                 });
  }
  for_each_key(before.findings, after.findings,
               [&](const auto& key, const Digest::Gain& old_one, const Digest::Gain& new_one) {
                 diff.findings.push_back({{old_one.gain_s, new_one.gain_s},
                                          new_one.title.empty() ? old_one.title : new_one.title,
                                          key.first});
               });
  for_each_key(before.sites, after.sites,
               [&](const auto& name, const auto& old_sites, const auto& new_sites) {
                 if (is_measured(name.type, before.run.measured) &&
                     is_measured(name.type, after.run.measured)) {
                   add_sites(name, old_sites, new_sites, diff.regions);
                 }
               });
  sort_by_change(diff.classes);
  sort_by_change(diff.functions);
  sort_by_change(diff.findings);
  sort_by_change(diff.regions);
  sort_by_change(diff.paths);
  return diff;
}

}  // namespace waitscope::analysis
