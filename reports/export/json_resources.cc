#include "reports/export/json_parts.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

void write_site(JsonWriter& json, const Analysis& analysis, Index region) {
  json.field("region", region);
  json.field("name", analysis.regions[region].name);
  write_place(json, analysis.code, analysis.regions[region].site);
}

void write_io(JsonWriter& json, const Analysis& analysis, JsonDetail detail) {
  const auto write_use = [&](const IoUse& use) {
    if (use.region != kNone) write_site(json, analysis, use.region);
    json.field("path", use.file);
    json.field("calls", use.calls);
    json.field("time_s", use.time_s);
    json.field("bytes_read", use.bytes_read);
    json.field("bytes_written", use.bytes_written);
    json.field("bytes_per_s", use.bytes_per_s());
  };
  json.object_if(analysis.run.measured.io, "io", [&] {
    json.key("files").objects(first_items(analysis.io.files, detail), write_use);
    if (detail == JsonDetail::kWhole) json.key("sites").objects(analysis.io.sites, write_use);
  });
}

void write_locks(JsonWriter& json, const Analysis& analysis, JsonDetail detail) {
  json.objects_if(analysis.run.measured.threads, "locks", first_items(analysis.locks, detail),
                  [&](const LockWait& lock) {
                    json.field("kind", lock.kind);
                    json.text_field("lock", lock.lock);
                    write_site(json, analysis, lock.region);
                    json.object_if(lock.holder.function != kNone, "holder",
                                   [&] { write_place(json, analysis.code, lock.holder); });
                    json.field("waits", lock.waits);
                    json.field("wait_s", lock.wait_s);
                    json.field("longest_wait_s", lock.longest_wait_s);
                  });
}

void write_memory(JsonWriter& json, const Analysis& analysis, JsonDetail detail) {
  const Memory& memory = analysis.memory;
  const bool has_heap = analysis.run.measured.heap;
  json.key("memory").object([&] {
    json.field("peak_resident_bytes", memory.peak_resident_bytes);
    json.field("peak_heap_bytes", has_heap ? std::optional(memory.peak_heap_bytes) : std::nullopt);
    json.objects_if(has_heap, "heap_paths", first_items(memory.heap_paths, detail),
                    [&](const HeapPath& path) {
                      json.key("frames").values(analysis.frames_of(path.path));
                      write_place(json, analysis.code, path.place);
                      json.field("peak_bytes", path.peak_bytes);
                      json.field("live_bytes", path.live_bytes);
                      json.field("allocated_bytes", path.allocated_bytes);
                      json.field("estimated", path.is_estimated);
                    });
  });
}

void write_placement(JsonWriter& json, const Analysis& analysis, JsonDetail detail) {
  const Placement& placement = analysis.placement;
  json.object_if(!placement.threads.empty(), "placement", [&] {
    json.key("hosts").objects(first_items(placement.hosts, detail), [&](const HostPlacement& host) {
      json.field("host", analysis.run.hosts[&host - placement.hosts.data()]);
      json.field("ranks", host.ranks);
      json.field("threads", host.threads);
      json.field("cores", host.cores);
      json.field("allowed_cores", host.allowed_cores);
      json.field("overlaps", host.overlaps);
      json.field("oversubscribed", host.is_oversubscribed);
    });
    json.key("threads").objects(first_items(placement.threads, detail),
                                [&](const ThreadPlacement& thread) {
                                  json.field("rank", thread.rank);
                                  json.field("thread", thread.thread);
                                  json.field("host", analysis.run.hosts[thread.host]);
                                  json.field("allowed_cores", thread.allowed_cores);
                                  json.key("used_cores").values(thread.used_cores);
                                  json.field("involuntary_switches", thread.involuntary_switches);
                                  json.field("run_delay_s", thread.run_delay_s);
                                });
  });
  const std::vector<double>& times = placement.concurrency_s;
  json.objects_if(!times.empty(), "concurrency", times, [&](const double& wall_s) {
    json.field("busy_threads", &wall_s - times.data());
    json.field("wall_s", wall_s);
  });
}

void write_mpi_variables(JsonWriter& json, const Analysis& analysis) {
  json.key("mpi_t").object([&] {
    json.key("controls").objects(analysis.mpi_variables.controls, [&](const MpiControl& control) {
      json.field("name", control.name);
      json.field("value", control.value);
      json.field("set_by_user", control.is_set_by_user);
      json.field("ranks", control.ranks);
      json.field("description", control.description);
    });
    json.objects_if(analysis.run.measured.mpi_t, "values", analysis.mpi_variables.values,
                    [&](const MpiValue& value) {
                      json.field("name", value.name);
                      json.field("kind", value.kind);
                      json.text_field("meaning", value.meaning);
                      json.field("total", value.total);
                      json.field("mean", value.mean);
                      json.field("most", value.most);
                      json.field("most_rank", value.most_rank);
                      json.field("description", value.description);
                      json.key("sites").objects(value.sites, [&](const MpiValueSite& site) {
                        write_site(json, analysis, site.region);
                        json.field("value", site.value);
                      });
                    });
  });
}

}  // namespace

void write_counts(JsonWriter& json, const Analysis& analysis, const std::vector<double>& counts) {
  json.object_if(!counts.empty(), "counters", [&] {
    for (std::size_t i = 0; i < counts.size(); ++i)
      json.field(analysis.counters[i].name, counts[i]);
  });
}

void write_resources(JsonWriter& json, const Analysis& analysis, JsonDetail detail) {
  write_values(json, "counters", analysis.counters);
  write_values(json, "derived", analysis.derived);
  json.key("estimated_counters").values(analysis.estimated_counters);
  write_io(json, analysis, detail);
  write_locks(json, analysis, detail);
  write_memory(json, analysis, detail);
  write_placement(json, analysis, detail);
  write_mpi_variables(json, analysis);
}

}  // namespace waitscope::exports
