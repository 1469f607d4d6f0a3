// Findings about how the program meets the machine: shared cores and stalled processors.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "reports/analysis/diagnosis/inquiry.h"
#include "reports/analysis/names.h"
#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

// A count that is bad above a rate per instruction, and the cycles that each is taken to cost.
struct Miss {
  const char* event;
  const char* what;
  double per_1000_instructions;
  double cycles;
  const char* advice;
};

constexpr Miss kMisses[] = {
    {"PAPI_L3_TCM", "last-level cache misses", 5, 50,
     "Walk memory in order, and block the loops so that data is reused while it is in cache."},
    {"PAPI_L2_DCM", "L2 cache misses", 20, 15,
     "Walk memory in order, and block the loops so that data is reused while it is in cache."},
    {"PAPI_TLB_DM", "TLB misses", 5, 25, "Use shorter strides, or huge pages."},
    {"PAPI_BR_MSP", "mispredicted branches", 15, 15,
     "Sort the data by the branch taken, or compute without branches."},
};

constexpr double kLowIpc = 0.5;

void report_stalls(Inquiry& inquiry, Index node) {
  const NodeEvidence& its = inquiry.evidence.nodes[node];
  const auto count = [&](const char* event) {
    const auto found = its.counters.find(id_of(event));
    return found == its.counters.end() ? 0 : found->second;
  };
  const double instructions = count("PAPI_TOT_INS");
  if (instructions == 0) return;
  const double ipc = ratio(instructions, count("PAPI_TOT_CYC"));
  const double cycles = ipc > 0 ? instructions / ipc : 3e9 * its.self_s;
  const Miss* worst = nullptr;
  for (const Miss& miss : kMisses) {
    if (1000 * count(miss.event) < miss.per_1000_instructions * instructions) continue;
    if (worst == nullptr || count(miss.event) * miss.cycles > count(worst->event) * worst->cycles)
      worst = &miss;
  }
  if (worst == nullptr && (ipc == 0 || ipc >= kLowIpc)) return;

  const double saved =
      worst == nullptr ? 1 - ipc / kLowIpc : ratio(count(worst->event) * worst->cycles, cycles) / 2;
  Finding finding = inquiry.about(worst == nullptr ? "low-ipc" : "misses", node,
                                  its.self_s * std::min(saved, 0.5));
  const Ranking work = inquiry.evidence.suspects.ranked(its.work);
  if (!work.empty() && work.front().second > sum_of(work) / 2)
    finding.cause = inquiry.evidence.suspects.place(work.front().first);
  finding.ranks = inquiry.ranks_in({{node, its.self_s}});
  const std::string where =
      finding.cause.function == kNone ? inquiry.site_text(node) : inquiry.place_text(finding.cause);
  if (worst == nullptr) {
    finding.title = "Few instructions per cycle";
    finding.summary = fmt::format(
        "The processor stalls in {}: it completes only {:.2f} instructions a cycle.", where, ipc);
    finding.advice =
        "Run with WAITSCOPE_METRICS=ipc,cache to see whether memory is the reason; if not, look "
        "for divisions and long chains of dependent operations.";
    finding.evidence.push_back(fmt::format(
        "The gain is for reaching {} instructions a cycle, and for halving the time at most.",
        kLowIpc));
  } else {
    finding.title = fmt::format("Many {}", worst->what);
    finding.summary = fmt::format("There are {:.0f} {} for every 1,000 instructions in {}.",
                                  1000 * count(worst->event) / instructions, worst->what, where);
    finding.advice = worst->advice;
    finding.evidence.push_back(fmt::format(
        "The gain is rough: it is for halving them, at {} cycles each.", worst->cycles));
  }
  finding.evidence.push_back(fmt::format("The counts cover {} of thread time in {}.",
                                         duration_text(its.self_s), inquiry.site_text(node)));
  inquiry.add(std::move(finding));
}

}  // namespace

void find_stalls(Inquiry& inquiry) {
  for (Index node = 0; node < inquiry.evidence.nodes.size(); ++node) {
    if (inquiry.share(inquiry.evidence.nodes[node].self_s) >= 0.1) report_stalls(inquiry, node);
  }
}

void find_shared_cores(Inquiry& inquiry) {
  Tally host_threads;
  for (const auto& [where, group] : inquiry.evidence.core_groups)
    host_threads[where.first] += group.threads;
  Finding finding{.kind = "placement", .title = "Threads share cores"};
  double delay_s = 0;
  double worst_s = 0;
  bool has_free_cores = false;
  for (const auto& [where, group] : inquiry.evidence.core_groups) {
    if (group.threads <= group.cores) continue;
    delay_s += group.delay_s;
    finding.ranks.insert(finding.ranks.end(), group.ranks.begin(), group.ranks.end());
    if (group.delay_s <= worst_s) continue;
    worst_s = group.delay_s;
    has_free_cores = host_threads[where.first] <= group.host_cores;
    finding.summary =
        fmt::format("{} busy threads of {} share {} {} of a host that has {}.", group.threads,
                    ranks_text(group.ranks), group.cores == 1 ? "core" : "cores",
                    plain_text(where.second), group.host_cores);
  }
  if (inquiry.share(delay_s) < kLeastShare) return;
  std::ranges::sort(finding.ranks);
  finding.ranks.erase(std::unique(finding.ranks.begin(), finding.ranks.end()), finding.ranks.end());

  // With no core to spare, the work itself goes no faster; only the waiting for turns would end.
  const double untraced_s =
      std::accumulate(inquiry.untraced_s.begin(), inquiry.untraced_s.end(), 0.0);
  finding.gain_s = inquiry.gain(has_free_cores ? delay_s : std::min(delay_s, untraced_s));
  finding.advice = has_free_cores ? "Give each thread a core of its own: check the launcher's "
                                    "binding options, OMP_PLACES and OMP_PROC_BIND."
                                  : "Run no more ranks times threads on a host than it has cores.";
  finding.evidence.push_back(
      fmt::format("Threads that were ready to run waited {} for a core.", duration_text(delay_s)));
  std::ranges::fill(inquiry.untraced_s, 0);
  inquiry.add(std::move(finding));
}

}  // namespace waitscope::analysis
