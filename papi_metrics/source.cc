#include "runtime/source.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <mutex>

#include "aggregator/profile/counter_rows.h"
#include "aggregator/profile/run_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/samples.h"
#include "papi_metrics/library/event_names.h"
#include "papi_metrics/thread_counters.h"
#include "papi_metrics/wanted_events.h"
#include "runtime/runtime.h"
#include "support/file.h"
#include "support/options.h"

namespace waitscope::papi {
namespace {

struct Session {
  const Library papi;
  Selection selection;
  std::vector<Id> event_ids;
  std::vector<profile::CounterEventRow> event_rows;
  std::optional<Overflow> sampling;
  std::mutex set_up_mutex;
};

constinit Session* session = nullptr;
constinit thread_local ThreadCounters* own_counters = nullptr;

void on_overflow(int, void*, long long, void* context) {
  record::take_sample(context, runtime::options().sampling.period);
}

void choose_sampled_event(const Sampling& sampling) {
  const Library& papi = session->papi;
  const std::optional<int> code = code_of(papi, usual_spelling(sampling.event));
  // Other components imitate overflows with SIGPROF, which is the program's.
  if (code && papi.get_event_component(*code) == 0 && sampling.period <= INT_MAX) {
    const Overflow overflow{*code, static_cast<int>(sampling.period), on_overflow};
    if (EventSet(papi, {}, &overflow).is_running()) {
      session->sampling = overflow;
      return runtime::set_measured(profile::topic::kSamples);
    }
  }
  record::fall_back_to_timer();
  const std::string why = sampling.period > INT_MAX
                              ? fmt::format("PAPI's longest period is {}.", INT_MAX)
                              : session->papi.hardware_problem();
  runtime::warning("sampling-event",
                   fmt::format("{} cannot be sampled on, so the timer takes the samples.{}{}",
                               sampling.event, why.empty() ? "" : " ", why));
}

void describe_events() {
  const bool has_hybrid_cores = access("/sys/bus/event_source/devices/cpu_atom", F_OK) == 0;
  auto name = session->selection.counting.begin();
  for (const EventGroup& group : session->selection.groups) {
    const bool is_estimated = group.is_multiplexed || (group.component == 0 && has_hybrid_cores);
    for (const auto end = name + group.codes.size(); name != end; ++name) {
      session->event_ids.push_back(id_of(*name));
      session->event_rows.push_back({id_of(*name), *name, is_estimated, 1});
    }
    if (!is_estimated) continue;
    runtime::notice("counters-estimated",
                    group.is_multiplexed
                        ? "Counts are estimated, since more events were asked for than the "
                          "processor counts at once. Ask for fewer to get exact ones."
                        : "Counts are estimated, since this processor has two kinds of core and a "
                          "hardware event counts on only one. Bind the threads to that kind.");
  }
}

void start() {
  const Options& options = runtime::options();
  if (options.metrics.empty() && options.sampling.event.empty()) return;
  try {
    session = new Session;
  } catch (const std::runtime_error& error) {
    if (!options.sampling.event.empty()) record::fall_back_to_timer();
    return runtime::warning("counters-unavailable",
                            fmt::format("No event is counted. {}", error.what()));
  }
  runtime::describe("libraries", "PAPI", session->papi.version);
  if (!options.sampling.event.empty()) choose_sampled_event(options.sampling);
  session->selection = select_metrics(session->papi, options.metrics);
  if (session->selection.counting.empty()) return;
  describe_events();
  record::start_counters(session->event_ids);
  runtime::set_measured(profile::topic::kCounters);
}

// Each event of each thread takes a descriptor. Half of the limit stays the program's.
bool has_descriptors_to_spare() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const Descriptor lowest(open("/", O_PATH | O_CLOEXEC));
  return lowest && static_cast<rlim_t>(lowest.get()) < limit.rlim_cur / 2;
}

void warn_of_uncounted_thread() {
  runtime::warning("counters-threads",
                   "Some threads' events are not counted, so totals lack them. A higher limit on "
                   "open files (ulimit -n) may help.");
}

void thread_begins(record::Thread& thread) {
  if (session == nullptr || (session->event_ids.empty() && !session->sampling)) return;
  const std::scoped_lock lock(session->set_up_mutex);
  if (!has_descriptors_to_spare()) return warn_of_uncounted_thread();
  session->papi.prepare_thread();
  own_counters = new ThreadCounters(session->papi, session->selection,
                                    session->sampling ? &*session->sampling : nullptr,
                                    thread.role.get() == record::ThreadRole::kPrimary);
  if (own_counters->lacks_some()) warn_of_uncounted_thread();
  record::begin_counting(thread, *own_counters);
}

void thread_ends(record::Thread& thread) {
  if (own_counters == nullptr) return;
  record::end_counting(thread);
  const std::scoped_lock lock(session->set_up_mutex);
  const ThreadCounters* counters = std::exchange(own_counters, nullptr);
  if (!counters->is_intact()) return;
  delete counters;
  session->papi.unregister_thread();
}

void collect(record::Capture& capture) {
  if (session == nullptr || session->event_ids.empty()) return;
  record::add_counts(capture);
  capture.shared.add(session->event_rows);
  if (!ThreadCounters::was_cut.get()) return;
  runtime::warning("counters-closed",
                   "The program closed the counters' descriptors, so the counts end there.");
}

WAITSCOPE_SOURCE(papi, .start = start, .thread_begins = thread_begins, .thread_ends = thread_ends,
                 .collect = collect);

}  // namespace
}  // namespace waitscope::papi
