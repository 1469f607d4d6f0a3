#include <fmt/core.h>

#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using namespace analysis;

std::string io_sections(const Analysis& analysis) {
  const Table table({"time[s]", "calls", "read", "written", "rate", "<site", "<file"});
  const auto row = [&](const IoUse& use) {
    const Figure rate = use.bytes_per_s();
    return Cells{seconds_text(use.time_s),
                 count_text(use.calls),
                 bytes_cell(use.bytes_read),
                 bytes_cell(use.bytes_written),
                 rate > 0 ? bytes_text(*rate) + "/s" : "",
                 use.region == kNone ? "" : region_text(analysis, analysis.regions[use.region]),
                 clipped(use.file, 4 * kNameWidth)};
  };
  return table_section("I/O by file", table, analysis.io.files, row) +
         table_section("I/O by site", table, analysis.io.sites, row);
}

std::string lock_section(const Analysis& analysis) {
  const Table table({"wait[s]", "waits", "longest", "<lock", "<site", "<held by"});
  return table_section("Waits between threads", table, analysis.locks, [&](const LockWait& lock) {
    return Cells{seconds_text(lock.wait_s),
                 count_text(lock.waits),
                 duration_text(lock.longest_wait_s),
                 lock.kind + " " + clipped(lock.lock, kNameWidth),
                 region_text(analysis, analysis.regions[lock.region]),
                 site_text(analysis.code, lock.holder)};
  });
}

std::string concurrency_section(const Analysis& analysis) {
  const std::vector<double>& times = analysis.placement.concurrency_s;
  if (times.empty() || analysis.run.threads == analysis.ranks.size()) return "";
  Table table({"threads", "wall[s]", "share"});
  for (std::size_t busy = 0; busy < times.size(); ++busy) {
    if (times[busy] == 0) continue;
    table.add({std::to_string(busy), seconds_text(times[busy]),
               percent_text(ratio(times[busy], analysis.run.wall_s))});
  }
  return heading("Threads of a rank that were computing at once") + table.text();
}

std::string heap_section(const Analysis& analysis) {
  const Table table({"at the peak", "at the end", "allocated", "<site", "<called from"});
  return table_section("Heap, summed over the ranks", table, analysis.memory.heap_paths,
                       [&](const HeapPath& path) {
                         std::string callers;
                         bool is_above_site = false;
                         for (Index at = path.path; at != 0 && callers.size() < kNameWidth;
                              at = analysis.paths[at].parent) {
                           if (is_above_site)
                             callers += (callers.empty() ? "" : " < ") +
                                        clipped(analysis.name_of(analysis.paths[at]), kNameWidth);
                           is_above_site |= analysis.paths[at].function == path.place.function;
                         }
                         return Cells{(path.is_estimated ? "~" : "") + bytes_text(path.peak_bytes),
                                      bytes_text(path.live_bytes), bytes_text(path.allocated_bytes),
                                      site_text(analysis.code, path.place), callers};
                       });
}

std::string placement_sections(const Analysis& analysis) {
  const Placement& placement = analysis.placement;
  if (placement.threads.empty()) return "";
  const auto host_name = [&](Index host) { return clipped(analysis.run.hosts[host], kNameWidth); };
  return table_section(
             "Hosts",
             Table({"<host", "ranks", "threads", "cores", "allowed", "<the threads' cores"}),
             placement.hosts,
             [&](const HostPlacement& host) {
               return Cells{host_name(&host - placement.hosts.data()),
                            count_text(host.ranks),
                            count_text(host.threads),
                            count_text(host.cores),
                            count_text(host.allowed_cores),
                            host.is_oversubscribed ? "overlap, and are fewer than the threads"
                            : host.overlaps        ? "overlap"
                                                   : "do not overlap"};
             }) +
         table_section(
             "Cores by thread",
             Table({"rank", "thread", "waited for a core[s]", "<host", "<allowed", "<used"}),
             placement.threads, [&](const ThreadPlacement& thread) {
               return Cells{std::to_string(thread.rank),
                            std::to_string(thread.thread),
                            seconds_text(thread.run_delay_s),
                            host_name(thread.host),
                            clipped(thread.allowed_cores, kNameWidth),
                            ranges_text(thread.used_cores)};
             });
}

}  // namespace

std::string resource_sections(const Analysis& analysis) {
  return io_sections(analysis) + lock_section(analysis) + concurrency_section(analysis) +
         heap_section(analysis) + placement_sections(analysis);
}

}  // namespace waitscope::text
