#include "reports/analysis/diagnosis/diagnoser.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

constexpr std::size_t kMostEvidence = 8;

// One function is one finding, in the words of its largest loss. Locks take another remedy than
// work that is badly shared, so they stay apart.
void merge_blames(Inquiry& inquiry) {
  std::ranges::stable_sort(inquiry.blames, std::greater{}, &Finding::gain_s);
  std::map<std::pair<Index, bool>, Finding> by_function;
  for (Finding& blame : inquiry.blames) {
    const auto [entry, is_new] =
        by_function.try_emplace({blame.cause.function, blame.kind == "lock"}, blame);
    if (is_new) continue;
    Finding& finding = entry->second;
    if (finding.evidence.size() < kMostEvidence && blame.gain_s > 0.05 * finding.gain_s &&
        blame.summary != finding.summary) {
      finding.evidence.push_back(fmt::format("{} of the gain is for another effect. {}",
                                             duration_text(blame.gain_s), blame.summary));
    }
    finding.gain_s += blame.gain_s;
  }
  for (auto& [cause, finding] : by_function) inquiry.add(std::move(finding));
}

void describe_noise(const Inquiry& inquiry, Diagnosis& diagnosis) {
  const double lost_s =
      std::max(0.0, std::accumulate(inquiry.untraced_s.begin(), inquiry.untraced_s.end(), 0.0));
  diagnosis.noise_s = inquiry.gain(lost_s);
  if (inquiry.share(lost_s) < kLeastShare) return;
  const Index worst = std::ranges::max_element(inquiry.untraced_s) - inquiry.untraced_s.begin();
  const char* reason =
      !inquiry.analysis.run.measured.samples ? "Without samples its cause cannot be found."
      : inquiry.cores_were_contended()
          ? "It looks like noise: other processes often took the threads' cores."
          : "It looks like noise, or like work that varies in all functions alike.";
  diagnosis.noise =
      fmt::format("Waiting that costs {} ({:.0f}%), most of all in {}, follows no one function. {}",
                  duration_text(diagnosis.noise_s), 100 * inquiry.share(lost_s),
                  inquiry.site_text(worst), reason);
}

}  // namespace

struct Diagnoser::Parts {
  WaitSplit split;
  Evidence evidence;
};

Diagnoser::Diagnoser(const profile::Profile& profile, Catalog& catalog, const Analysis& analysis)
    : parts_(new Parts{{profile, catalog}, {profile, catalog, analysis.code}}) {}

Diagnoser::~Diagnoser() = default;

void Diagnoser::split_waits(RankData& data) { parts_->split.split(data); }

void Diagnoser::add_rank(const RankData& data, const Rank& rank) {
  parts_->evidence.add(data, rank);
}

Diagnosis Diagnoser::finish(const Analysis& analysis) {
  Diagnosis diagnosis;
  Inquiry inquiry(analysis, parts_->evidence);
  find_late_ranks(inquiry, parts_->split, diagnosis);
  find_serial_code(inquiry);
  find_small_regions_and_tasks(inquiry);
  find_late_threads(inquiry);
  find_locks(inquiry);
  find_io(inquiry);
  find_costly_traffic(inquiry);
  find_shared_cores(inquiry);
  find_stalls(inquiry);
  merge_blames(inquiry);
  describe_noise(inquiry, diagnosis);

  for (Finding& finding : inquiry.findings) {
    finding.gain_s = std::min(finding.gain_s, analysis.run.wall_s);
    if (finding.gain_s > kLeastShare * analysis.run.wall_s)
      diagnosis.findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(diagnosis.findings, std::greater{}, &Finding::gain_s);
  if (parts_->evidence.clock_reading_s > 0) diagnosis.overhead_s = parts_->evidence.overhead_s;
  return diagnosis;
}

}  // namespace waitscope::analysis
