#include "reports/text/comparison.h"

#include <fmt/core.h>

#include <cmath>

#include "reports/text/layout.h"
#include "support/file.h"

namespace waitscope::text {
namespace {

using analysis::Digest;

constexpr std::size_t kMostRows = 15;
constexpr std::size_t kNameWidth = 56;

std::string opening(const std::string& verdict, const std::vector<std::string>& notices) {
  std::string text = wrapped("", verdict);
  for (const std::string& notice : notices) text += wrapped("Note: ", notice);
  return text + '\n';
}

std::string score_text(const Digest& digest) {
  const std::optional<int> score = digest.efficiency.score();
  return score ? std::to_string(*score) : "-";
}

std::string site_text(const Digest::SiteName& site, const std::string& file, std::uint32_t line) {
  std::string text = site.name;
  if (!site.function.empty() && site.function != site.name)
    text += " in " + clipped(site.function, 30);
  if (line != 0) text += fmt::format(" ({}:{})", base_name(file), line);
  return clipped(text, kNameWidth + 8);
}

// Leaves out changes too small to see beside `whole_s`.
std::string changes_text(const char* title, const auto& changes, double whole_s, auto name_of) {
  Table table({"Change s", "Before s", "After s", std::string("<") + title});
  std::size_t rows = 0;
  for (const auto& change : changes) {
    if (std::abs(change.growth_s()) < 0.001 * whole_s || ++rows > kMostRows) break;
    table.add({(change.growth_s() < 0 ? "-" : "+") + seconds_text(std::abs(change.growth_s())),
               seconds_text(change.before_s), seconds_text(change.after_s), name_of(change)});
  }
  return table.empty() ? "" : '\n' + table.text();
}

}  // namespace

std::string diff_text(const analysis::Diff& diff) {
  Table runs({"<", "<Run", "<Size", "Wall s", "Score"});
  for (const auto& [name, digest] : {std::pair{"Before", &diff.before}, {"After", &diff.after}}) {
    runs.add({name, digest->label, digest->run.shape(), seconds_text(digest->run.wall_s),
              score_text(*digest)});
  }
  const double total_s = std::max(diff.before.time.total_s(), diff.after.time.total_s());
  const auto name = [](const analysis::NamedChange& change) {
    return clipped(change.name, kNameWidth);
  };
  return opening(diff.verdict, diff.notices) + runs.text() +
         changes_text("Finding (wall time to gain)", diff.findings, 0,
                      [&](const analysis::NamedChange& change) {
                        return name(change) + (change.after_s == 0    ? ": gone"
                                               : change.before_s == 0 ? ": new"
                                                                      : "");
                      }) +
         changes_text("Class (time over all threads)", diff.classes, total_s, name) +
         changes_text("Function (self time over all threads)", diff.functions, total_s, name) +
         changes_text("Region (time over all threads)", diff.regions, total_s,
                      [](const analysis::SiteChange& change) {
                        const bool same_visits = change.before_visits == change.after_visits;
                        return site_text(change.site, change.file, change.line) +
                               (same_visits ? ""
                                            : fmt::format(", visits {} -> {}",
                                                          count_text(change.before_visits),
                                                          count_text(change.after_visits)));
                      });
}

std::string scaling_text(const analysis::Scaling& scaling) {
  Table runs({"Ranks", "Threads", "Wall s", "Speed-up", "Ideal", "Efficiency", "Score", "<Run"});
  std::vector<std::string> sizes;
  for (const analysis::ScaledRun& run : scaling.runs) {
    const Digest& digest = run.digest;
    runs.add({count_text(digest.run.ranks), count_text(digest.run.threads),
              seconds_text(digest.run.wall_s), fmt::format("{:.2f}", run.speedup),
              fmt::format("{:.2f}", run.ideal), percent_text(run.efficiency), score_text(digest),
              digest.label});
    sizes.push_back(count_text(digest.run.threads));
  }
  const auto row = [&](std::vector<std::string> cells, auto cell_of) {
    for (std::size_t i = 0; i < sizes.size(); ++i) cells.push_back(cell_of(i));
    return cells;
  };
  const auto size = [&](std::size_t i) { return sizes[i]; };

  Table factors(row({"<Threads"}, size));
  factors.add(row({"Compute scaling"},
                  [&](std::size_t i) { return percent_text(scaling.runs[i].compute_scaling); }));
  for (const analysis::FactorName& name : analysis::kFactors) {
    factors.add(row({std::string(2 * name.depth, ' ') + name.label}, [&](std::size_t i) {
      return percent_text(scaling.runs[i].digest.efficiency.*name.factor);
    }));
  }
  Table limiters(row({"Lost s", "<Wall seconds, by threads"}, size));
  for (const analysis::Limiter& limiter : scaling.limiters) {
    limiters.add(
        row({seconds_text(limiter.lost_s), site_text(limiter.site, limiter.file, limiter.line)},
            [&](std::size_t i) { return seconds_text(limiter.seconds[i]); }));
  }
  return opening(scaling.verdict, scaling.notices) + runs.text() + heading("Efficiency") +
         factors.text() + (limiters.empty() ? "" : heading("What stops scaling") + limiters.text());
}

}  // namespace waitscope::text
