#include "reports/text/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/text/layout.h"

namespace waitscope::text {
namespace {

using analysis::Analysis;
using analysis::Diagnosis;
using analysis::Finding;
using analysis::ratio;

constexpr std::size_t kMostSites = 10;
constexpr std::size_t kMostRanks = 3;

std::string shares_text(const std::vector<analysis::RankShare>& shares) {
  std::string text;
  for (std::size_t i = 0; i < std::min(shares.size(), kMostRanks); ++i) {
    text += fmt::format("{}{} ({:.0f}%)", i > 0 ? ", " : "", shares[i].rank, 100 * shares[i].share);
  }
  return text;
}

std::string wait_sites_text(const Analysis& analysis) {
  const Diagnosis& diagnosis = analysis.diagnosis;
  Table table(
      {"Waiting s", "Transfer s", "<Call", "<Site", "<Ranks that wait", "<Ranks that are late"});
  for (std::size_t i = 0; i < std::min(diagnosis.sites.size(), kMostSites); ++i) {
    const analysis::WaitSite& site = diagnosis.sites[i];
    const analysis::Region& region = analysis.regions[site.region];
    table.add({seconds_text(region.wait_s), seconds_text(region.self_s - region.wait_s),
               region.name, clipped(analysis.code.short_text(region.site), 28),
               shares_text(site.waiting), shares_text(site.late)});
  }
  return table.empty() ? "" : heading("Who waits for whom") + table.text();
}

}  // namespace

std::string finding_headline(const Analysis& analysis, const Finding& finding) {
  return fmt::format("Save about {} ({:.0f}%). {} {}", duration_text(finding.gain_s),
                     100 * ratio(finding.gain_s, analysis.run.wall_s), finding.summary,
                     finding.advice);
}

std::string findings_text(const Analysis& analysis) {
  const Diagnosis& diagnosis = analysis.diagnosis;
  std::string text = heading("Findings");
  if (diagnosis.findings.empty()) text += "No single cause loses 2% of the run or more.\n";
  for (std::size_t i = 0; i < diagnosis.findings.size(); ++i) {
    const Finding& finding = diagnosis.findings[i];
    text += wrapped(fmt::format("{}. ", i + 1), finding_headline(analysis, finding));
    for (const std::string& sentence : finding.evidence) text += wrapped("   - ", sentence);
    text += '\n';
  }
  if (diagnosis.findings.size() > 1) text += "Gains can overlap, so do not add them up.\n";
  if (!diagnosis.noise.empty()) text += wrapped("", diagnosis.noise);
  if (diagnosis.overhead_s) {
    text += fmt::format("Waitscope's own overhead was about {} ({}).\n",
                        duration_text(*diagnosis.overhead_s),
                        percent_text(ratio(*diagnosis.overhead_s, analysis.run.wall_s)));
  }
  return text + wait_sites_text(analysis);
}

}  // namespace waitscope::text
