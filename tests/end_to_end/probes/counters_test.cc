#include <boost/test/unit_test.hpp>

#include "aggregator/profile/counter_rows.h"
#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/sample_rows.h"
#include "tests/end_to_end/probes/recorded.h"

namespace waitscope::test {
namespace {

using profile::CounterEventRow;
using profile::CounterRow;
using profile::MeasureRow;

constexpr const char* kFaults = "perf::PAGE-FAULTS";

std::string preloaded(const std::string& source) {
  return build({.source = source, .compiler = Compiler::kGcc, .flags = "-shared -fPIC"});
}

// Under conda-forge's PAPI where there is one, or else Debian's.
std::string papi(const std::string& also_preloaded = "") {
  const std::string conda = environment_or("TEST_CONDA", "");
  if (conda.empty()) {
    return "LD_PRELOAD=" + preloaded("probes/software_pmu.c") + ":" + also_preloaded + " ";
  }
  const std::string folder = scratch_directory();
  shell_or_throw("ln -s " + quoted(conda) + "/lib/libp{api,fm}.so* .", folder);
  return "LD_LIBRARY_PATH=" + folder + " LD_PRELOAD=" + also_preloaded + " ";
}

Recorded touch_pages(const std::string& environment) {
  return Recorded({.command = build({.source = "probes/page_faults.c", .openmp = true}),
                   .threads = 2,
                   .environment = environment});
}

// In one region, or in all with "".
std::uint64_t counted(const Recorded& run, const char* event, unsigned thread,
                      const std::string& region = "") {
  return sum<CounterRow>(run.own, [&](const CounterRow& row) {
    const bool is_wanted = row.event == id_of(event) && row.thread == thread &&
                           (region.empty() || run.region_of(row.node) == region);
    return is_wanted ? row.self_count : 0;
  });
}

std::uint64_t self_ns(const Recorded& run, unsigned thread, const std::string& region) {
  return sum<MeasureRow>(run.own, [&](const MeasureRow& row) {
    return row.thread == thread && run.region_of(row.node) == region ? row.self_ns : 0;
  });
}

// The first run of any code faults in a few pages of its own.
#define CHECK_FAULTS(counted, touched) \
  BOOST_TEST(counted >= touched##U);   \
  BOOST_TEST(counted <= touched##U + 40)

const Recorded& os_run() {
  static const Recorded run =
      touch_pages(papi() + "WAITSCOPE_METRICS='OS, Perf::page-faults' OMP_WAIT_POLICY=active");
  return run;
}

BOOST_AUTO_TEST_CASE(touched_pages_are_faults_of_the_region_that_touched_them) {
  const Recorded& run = os_run();
  BOOST_TEST(run.measured("counters"));
  BOOST_TEST(run.shared.rows<CounterEventRow>().size() == 3U);
  CHECK_FAULTS(counted(run, kFaults, 0, "omp parallel"), 1000);
  CHECK_FAULTS(counted(run, kFaults, 1, "omp parallel"), 3000);
  CHECK_FAULTS(counted(run, kFaults, 0, "omp critical"), 700);
  CHECK_FAULTS(counted(run, kFaults, 1, "omp critical"), 700);
}

BOOST_AUTO_TEST_CASE(threads_count_whether_they_have_ended_or_not) {
  CHECK_FAULTS(counted(os_run(), kFaults, 2), 4000);
  CHECK_FAULTS(counted(os_run(), kFaults, 3), 5000);
}

BOOST_AUTO_TEST_CASE(a_pause_counts_nothing) { BOOST_TEST(counted(os_run(), kFaults, 0) < 5000U); }

BOOST_AUTO_TEST_CASE(an_idle_workers_counts_are_not_its_last_barriers) {
  const Recorded& run = os_run();
  const std::uint64_t in_barriers = counted(run, "perf::TASK-CLOCK", 1, "omp barrier");
  BOOST_TEST(in_barriers <= self_ns(run, 1, "omp barrier") + 2'000'000);
  BOOST_TEST(counted(run, "perf::TASK-CLOCK", 1, "thread") > 0U);
}

BOOST_AUTO_TEST_CASE(a_missing_event_is_named_once_and_the_others_count) {
  const Recorded run({.command = build({.source = "probes/quiet_runtimes.c", .mpi = true}),
                      .ranks = 2,
                      .environment = papi() + "WAITSCOPE_METRICS=no_such_event,os,No_Such_Event"});
  BOOST_TEST(count_of(run.err, "NO_SUCH_EVENT") == 1, run.err);
  BOOST_TEST(counted(run, kFaults, 0, "MPI_Init_thread") > 0U);
  for (const CounterEventRow& event : run.shared.rows<CounterEventRow>()) {
    BOOST_TEST(event.name.starts_with("perf::"));
    BOOST_TEST(event.ranks == 2U);
  }
}

BOOST_AUTO_TEST_CASE(with_no_event_that_counts_timings_are_intact_and_nothing_reads_zero) {
  const Recorded run = touch_pages("WAITSCOPE_METRICS=cahce WAITSCOPE_SAMPLING=nothing@1000");
  BOOST_TEST(contains(run.err, "the set cache"), run.err);
  BOOST_TEST(!run.measured("counters"));
  BOOST_TEST(run.own.rows<CounterRow>().empty());
  BOOST_TEST(self_ns(run, 0, "thread") >= 300'000'000U);
  BOOST_TEST(!run.own.rows<profile::SampleRow>().empty());
}

BOOST_AUTO_TEST_CASE(more_events_than_counters_are_estimated) {
  const Recorded run =
      touch_pages(papi(preloaded("probes/one_counter.c")) + "WAITSCOPE_METRICS=os");
  const auto events = run.shared.rows<CounterEventRow>();
  BOOST_TEST(events.size() == 3U);
  CHECK_FAULTS(counted(run, kFaults, 3), 5000);
  for (const CounterEventRow& event : events) BOOST_TEST(event.is_estimated);
  CHECK_FAULTS(counted(run, kFaults, 1, "omp parallel"), 3000);
}

BOOST_AUTO_TEST_CASE(the_scaling_of_events_that_take_turns_invents_no_counts) {
  const std::string turns =
      preloaded("probes/one_counter.c") + ":" + preloaded("probes/taking_turns.c");
  const Recorded run({.command = build({.source = "probes/idle_sections.c", .openmp = true}),
                      .environment = papi(turns) + "WAITSCOPE_METRICS=os"});
  BOOST_TEST(counted(run, kFaults, 0, "omp critical") < 40U);
  BOOST_TEST(counted(run, kFaults, 0, "omp parallel") < 40U);
  BOOST_TEST(counted(run, kFaults, 0) > 19'700U);
  BOOST_TEST(counted(run, kFaults, 0) < 20'500U);
}

BOOST_AUTO_TEST_CASE(files_that_get_the_counters_descriptors_are_left_alone) {
  const Recorded run({.command = build({.source = "probes/closes_descriptors.c", .openmp = true}),
                      .environment = papi() + "WAITSCOPE_METRICS=os"});
  BOOST_TEST(run.truth("moved") == 0);
  BOOST_TEST(contains(run.err, "closed the counters' descriptors"), run.err);
}

std::string papi_user(const std::string& flags) {
  const std::string conda = environment_or("TEST_CONDA", "");
  const std::string paths = conda.empty() ? "" : "-I" + conda + "/include -L" + conda + "/lib ";
  return build({.source = "probes/uses_papi.c", .flags = paths + flags});
}

BOOST_AUTO_TEST_CASE(a_program_that_links_papi_still_can_use_it) {
  // The tool's copy of PAPI then sees no preloaded library, so it counts only on a PAPI that needs
  // none.
  const bool needs_none = !environment_or("TEST_CONDA", "").empty();
  std::vector<std::string> links = {"-lpapi"};
  // Only Debian's comes as an archive too.
  if (!needs_none) links.emplace_back("-rdynamic -l:libpapi.a -l:libpfm.so.4");
  for (const std::string& flags : links) {
    BOOST_TEST_INFO_SCOPE(flags);
    const Recorded run(
        {.command = papi_user(flags), .environment = papi() + "WAITSCOPE_METRICS=os"});
    CHECK_FAULTS(run.truth("faults"), 4000);
    BOOST_TEST(run.measured("counters") != contains(run.err, kFaults), run.err);
    if (run.measured("counters") || needs_none) BOOST_TEST(counted(run, kFaults, 0) >= 12000U);
  }
}

BOOST_AUTO_TEST_CASE(a_program_that_loads_papi_late_still_can_use_it) {
  const Recorded run({.command = build({.source = "probes/loads_papi.c"}) + " " +
                                 papi_user("-shared -fPIC -lpapi"),
                      .environment = papi() + "WAITSCOPE_METRICS=os"});
  CHECK_FAULTS(run.truth("faults"), 4000);
  BOOST_TEST(counted(run, kFaults, 0) >= 12000U);
  CHECK_FAULTS(counted(run, kFaults, 2), 3000);
}

BOOST_AUTO_TEST_CASE(samples_follow_an_event) {
  for (const std::string& environment :
       {papi(), papi() + "WAITSCOPE_METRICS=os",
        papi(preloaded("probes/one_counter.c")) + "WAITSCOPE_METRICS=perf::page-faults"}) {
    BOOST_TEST_INFO_SCOPE(environment);
    const Recorded run = touch_pages(environment + " WAITSCOPE_SAMPLING=perf::page-faults@100");
    BOOST_TEST(run.measured("samples"));
    const auto weight = sum<profile::SampleRow>(
        run.own, [](const profile::SampleRow& row) { return row.thread == 3 ? row.weight : 0; });
    BOOST_TEST(weight >= 4900U);
    BOOST_TEST(weight <= 5200U);
    if (contains(environment, "METRICS")) BOOST_TEST(counted(run, kFaults, 3) >= 5000U);
  }
}

}  // namespace
}  // namespace waitscope::test
