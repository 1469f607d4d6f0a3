// Findings about code that leaves a rank's other threads idle.
#include <fmt/core.h>

#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

Finding serial_finding(const Inquiry& inquiry, Index suspect, double idle_s) {
  const Evidence& evidence = inquiry.evidence;
  const auto team = evidence.serial_node.find(suspect);
  const bool is_team = team != evidence.serial_node.end();
  Finding finding = inquiry.about("omp-serial", is_team ? team->second : 0, idle_s);
  finding.cause = evidence.suspects.place(suspect);
  if (const auto ranks = evidence.idle_ranks.find(suspect); ranks != evidence.idle_ranks.end()) {
    ranks->second.append_to(finding.ranks);
  }
  const std::string where = inquiry.place_text(finding.cause);
  if (finding.cause.function == kNone) {
    const bool is_sampled = inquiry.analysis.run.measured.samples;
    finding.title = "Serial code";
    finding.summary =
        fmt::format("Threads are idle while the primary thread is {}outside parallel regions.",
                    is_sampled ? "asleep or blocked " : "");
    finding.advice =
        is_sampled ? "Look for sleeps, page faults, devices or child processes between the regions."
                   : "Run again with WAITSCOPE_SAMPLING on to learn the function.";
  } else if (is_team) {
    finding.title = "Too small a team in " + inquiry.function_name(finding.cause);
    finding.summary = fmt::format("Threads are idle because {} runs {} with only part of them.",
                                  inquiry.site_text(team->second), where);
    finding.advice =
        "Check the region's if and num_threads clauses, and whether it is nested in another.";
  } else {
    finding.title = "Serial code in " + inquiry.function_name(finding.cause);
    finding.summary =
        fmt::format("The other threads are idle while {} runs outside any parallel region.", where);
    finding.advice = "Parallelise it, or use more ranks with fewer threads each.";
  }
  finding.evidence.push_back(fmt::format(
      "{} of thread time is idle meanwhile, of {} in all serial code.", duration_text(idle_s),
      duration_text(inquiry.analysis.time[TimeClass::kOmpSerial])));
  return finding;
}

}  // namespace

void find_serial_code(Inquiry& inquiry) {
  Ranking small;
  for (const auto& [suspect, idle_s] : largest_first(inquiry.evidence.idle_during)) {
    if (const Index node = inquiry.evidence.suspects[suspect].node; node != kNone) {
      inquiry.passed_on[node] += idle_s;
    } else if (inquiry.share(idle_s) >= kLeastShare) {
      inquiry.blame(serial_finding(inquiry, suspect, idle_s));
    } else if (suspect != Suspects::kUnseen) {
      small.emplace_back(suspect, idle_s);
    }
  }
  if (inquiry.share(sum_of(small)) < 2.5 * kLeastShare) return;
  Finding finding = serial_finding(inquiry, small.front().first, sum_of(small));
  finding.title = "Serial code in many functions";
  finding.summary = fmt::format(
      "The other threads are idle during {} small functions outside parallel regions, the largest "
      "being {}.",
      small.size(), inquiry.place_text(finding.cause));
  finding.advice = "No one of them matters, so use more ranks with fewer threads each.";
  inquiry.add(std::move(finding));
}

}  // namespace waitscope::analysis
