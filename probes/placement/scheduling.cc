#include "probes/placement/scheduling.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <bit>

#include "support/system/kernel_files.h"

namespace waitscope::probes::placement {
namespace {

std::string read_thread_file(pid_t thread, const char* name) {
  return read_kernel_file(fmt::format("/proc/self/task/{}/{}", thread, name));
}

}  // namespace

std::uint32_t Cores::count() const {
  std::uint32_t total = 0;
  for (const std::uint64_t word : words) total += std::popcount(word);
  return total;
}

std::string Cores::text() const {
  const auto has = [&](std::size_t core) {
    return core / 64 < words.size() && (words[core / 64] >> (core % 64) & 1) != 0;
  };
  std::string list;
  for (std::size_t core = 0; core < 64 * words.size(); ++core) {
    if (!has(core)) continue;
    list += fmt::format("{}{}", list.empty() ? "" : ",", core);
    if (!has(core + 1)) continue;
    while (has(core + 1)) ++core;
    list += fmt::format("-{}", core);
  }
  return list;
}

std::optional<Scheduling> read_scheduling(pid_t thread) {
  Scheduling found;
  auto& words = found.allowed.words;
  if (sched_getaffinity(thread, sizeof words, reinterpret_cast<cpu_set_t*>(words.data())) != 0) {
    return std::nullopt;
  }
  found.run_delay_ns = number_after(read_thread_file(thread, "schedstat"), " ");
  // Every thread that ends comes here, and this is far cheaper than the status file.
  if (rusage usage{}; thread == gettid() && getrusage(RUSAGE_THREAD, &usage) == 0) {
    found.voluntary_switches = usage.ru_nvcsw;
    found.involuntary_switches = usage.ru_nivcsw;
    return found;
  }
  const std::string status = read_thread_file(thread, "status");
  found.voluntary_switches = number_after(status, "\nvoluntary_ctxt_switches:").value_or(0);
  found.involuntary_switches = number_after(status, "\nnonvoluntary_ctxt_switches:").value_or(0);
  return found;
}

}  // namespace waitscope::probes::placement
