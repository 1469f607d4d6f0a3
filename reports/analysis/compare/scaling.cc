#include "reports/analysis/compare/scaling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "reports/analysis/quantities.h"

namespace waitscope::analysis {
namespace {

constexpr std::size_t kMostLimiters = 20;
constexpr double kLeastLoss = 0.005;

void require_comparable(const std::vector<Digest>& runs) {
  if (runs.size() < 2)
    throw std::runtime_error("scaling needs at least two runs, of different sizes");
  for (const Digest& digest : runs) {
    require_same_program(runs.front(), digest);
    if (!digest.run.complete || digest.run.wall_s <= 0) {
      throw std::runtime_error(fmt::format(
          "cannot compare {}: {}, so its wall time says nothing about speed", digest.label,
          digest.run.complete ? "no time was measured in it" : "it is a partial run"));
    }
  }
  if (runs.front().run.threads == runs.back().run.threads) {
    throw std::runtime_error(fmt::format(
        "cannot measure scaling: every run has {}; `waitscope diff` compares runs of the same size",
        counted(runs.front().run.threads, "thread")));
  }
}

ScalingMode guess_mode(const Digest& smallest, const Digest& largest) {
  // OpenMP's threads share a problem; only ranks bring their own.
  if (smallest.run.ranks == largest.run.ranks && smallest.run.command == largest.run.command)
    return ScalingMode::kStrong;
  const auto work_s = [](const Digest& digest) {
    return digest.time[TimeClass::kCompute] - digest.off_processor_s;
  };
  const double growth = ratio(work_s(largest), work_s(smallest));
  return growth > std::pow(ratio(largest.run.threads, smallest.run.threads), 0.7)
             ? ScalingMode::kWeak
             : ScalingMode::kStrong;
}

std::vector<Limiter> find_limiters(const Scaling& scaling) {
  const bool all_sampled = std::ranges::all_of(
      scaling.runs, [](const ScaledRun& run) { return run.digest.run.measured.samples; });
  std::map<Digest::SiteName, Limiter> all;
  for (std::size_t i = 0; i < scaling.runs.size(); ++i) {
    const Digest& digest = scaling.runs[i].digest;
    const auto add = [&](const Digest::SiteName& name, double seconds) -> Limiter& {
      Limiter& limiter =
          all.try_emplace(
                 name, Limiter{.site = name, .seconds = std::vector<double>(scaling.runs.size())})
              .first->second;
      limiter.seconds[i] += seconds;
      return limiter;
    };
    double idle_s = ratio(digest.time[TimeClass::kOmpSerial], digest.run.threads);
    if (all_sampled) {
      for (const auto& [name, self_s] : digest.functions)
        add({name, "function", name}, ratio(self_s, digest.run.threads));
      add({"(off the processor)", "class"}, ratio(digest.off_processor_s, digest.run.threads));
      // Serial code is as long on any number of threads, though most of them show it as idle time.
      for (const auto& [key, finding] : digest.findings) {
        if (key.first != "omp-serial" || key.second.empty()) continue;
        const double part_s = std::min(idle_s, finding.gain_s);
        add({key.second, "function", key.second}, part_s);
        idle_s -= part_s;
      }
    } else {
      add({"(computing)", "class"}, ratio(digest.time[TimeClass::kCompute], digest.run.threads));
    }
    add({"(threads idle in other serial code)", "class"}, idle_s);
    for (const auto& [name, sites] : digest.sites) {
      for (const Digest::Site& site : sites) add(name, site.cost_s);
      const Digest::Site& costliest = *std::ranges::max_element(sites, {}, &Digest::Site::cost_s);
      Limiter& limiter = add(name, 0);
      limiter.file = costliest.file;
      limiter.line = costliest.line;
    }
  }

  const ScaledRun& largest = scaling.runs.back();
  std::vector<Limiter> limiters;
  for (auto& [name, limiter] : all) {
    limiter.lost_s =
        limiter.seconds.back() -
        limiter.seconds.front() / (scaling.mode == ScalingMode::kWeak ? 1 : largest.ideal);
    if (limiter.lost_s >= kLeastLoss * largest.digest.run.wall_s)
      limiters.push_back(std::move(limiter));
  }
  std::ranges::stable_sort(limiters, std::greater{}, &Limiter::lost_s);
  if (limiters.size() > kMostLimiters) limiters.resize(kMostLimiters);
  return limiters;
}

std::string verdict_of(const Scaling& scaling) {
  const ScaledRun& largest = scaling.runs.back();
  std::string verdict = fmt::format(
      "{} scaling from {} to {}: a speed-up of {:.2f} out of {:.3g}, which is {:.0f}% efficient.",
      scaling.mode == ScalingMode::kWeak ? "Weak" : "Strong",
      scaling.runs.front().digest.run.threads, counted(largest.digest.run.threads, "thread"),
      largest.speedup, largest.ideal, 100 * largest.efficiency);
  if (scaling.limiters.empty() || largest.efficiency > 0.95) return verdict;
  const Limiter& worst = scaling.limiters.front();
  const bool is_call = worst.site.type != "function" && !worst.site.function.empty();
  return fmt::format("{} The most is lost in {}{}: {}.", verdict, worst.site.name,
                     is_call ? " in " + worst.site.function : "", duration_text(worst.lost_s));
}

}  // namespace

Scaling scale(std::vector<Digest> runs, std::optional<ScalingMode> mode) {
  std::ranges::stable_sort(runs, {}, [](const Digest& digest) { return digest.run.threads; });
  require_comparable(runs);
  Scaling scaling{.mode = mode.value_or(guess_mode(runs.front(), runs.back()))};
  const bool is_weak = scaling.mode == ScalingMode::kWeak;
  if (!mode) {
    scaling.notices.push_back(
        is_weak ? "The compute time grows with the threads, so this is taken "
                  "as weak scaling; --strong overrides that."
                : "The problem does not seem to grow with the threads, so this is "
                  "taken as strong scaling; --weak overrides that.");
  }
  for (Digest& digest : runs) scaling.runs.push_back({std::move(digest)});
  const Digest& base = scaling.runs.front().digest;
  for (ScaledRun& run : scaling.runs) {
    for (std::string& notice : differences_in_measuring(base, run.digest))
      scaling.notices.push_back(std::move(notice));
    run.ideal = ratio(run.digest.run.threads, base.run.threads);
    const double work = is_weak ? run.ideal : 1;
    run.speedup = work * base.run.wall_s / run.digest.run.wall_s;
    run.efficiency = ratio(run.speedup, run.ideal);
    run.compute_scaling =
        work * ratio(base.time[TimeClass::kCompute], run.digest.time[TimeClass::kCompute]);
  }
  scaling.limiters = find_limiters(scaling);
  scaling.verdict = verdict_of(scaling);
  return scaling;
}

}  // namespace waitscope::analysis
