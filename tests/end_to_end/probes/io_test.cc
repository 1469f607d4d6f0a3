#include <boost/test/unit_test.hpp>

#include "aggregator/profile/io_rows.h"
#include "aggregator/profile/lock_rows.h"
#include "aggregator/profile/rank_rows.h"
#include "tests/end_to_end/probes/recorded.h"

namespace waitscope::test {
namespace {

using profile::IoFileRow;
using profile::IoRow;
using profile::MeasureRow;

std::uint64_t of_file(const Recorded& run, const std::string& name, std::uint64_t IoRow::* figure) {
  for (const IoFileRow& file : run.own.rows<IoFileRow>()) {
    if (!file.path.ends_with("/" + name)) continue;
    return sum<IoRow>(run.own,
                      [&](const IoRow& row) { return row.file == file.id ? row.*figure : 0; });
  }
  throw std::runtime_error("no I/O on " + name);
}

void check_bytes(const Recorded& run, const std::string& name, unsigned written, unsigned read) {
  BOOST_TEST_CONTEXT(name) {
    BOOST_TEST(of_file(run, name, &IoRow::bytes_written) == written);
    BOOST_TEST(of_file(run, name, &IoRow::bytes_read) == read);
    BOOST_TEST(of_file(run, name, &IoRow::ns) > 0U);
  }
}

std::string forms(const std::string& flags = "") {
  return build({.source = "probes/io_forms.cc", .compiler = Compiler::kGcc, .flags = flags});
}

BOOST_AUTO_TEST_SUITE(io)

BOOST_AUTO_TEST_CASE(each_form_counts_its_bytes_once) {
  for (const char* flags : {"", "-D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64"}) {
    BOOST_TEST_INFO_SCOPE(flags);
    const Recorded run({.command = forms(flags)});
    BOOST_TEST(run.measured("io"));
    check_bytes(run, "posix", 4000, 6500);
    check_bytes(run, "copy", 4000, 0);
    check_bytes(run, "moved", 7, 0);
    check_bytes(run, "blocks", 10'000'000, 10'000'000);
    check_bytes(run, "letters", 100'000, 100'000);
    check_bytes(run, "text", 60'000, 180'000);
    check_bytes(run, "streams", 10'000'000, 10'000'000);
    BOOST_TEST(of_file(run, "letters", &IoRow::buffered_calls) > 190'000U);
    for (const auto figure : {&IoRow::bytes_written, &IoRow::bytes_read}) {
      BOOST_TEST(of_file(run, "inlined", figure) <= 1'000'000U);
      BOOST_TEST(of_file(run, "inlined", figure) >= 980'000U);
    }
    BOOST_TEST(run.own.rows<IoFileRow>().size() == 8U);
    BOOST_TEST(sum<IoRow>(run.own, [](const IoRow& row) { return row.bytes_written; }) ==
               sum<MeasureRow>(run.own, [](const MeasureRow& row) { return row.bytes_sent; }));
    BOOST_TEST(sum<MeasureRow>(run.own, [&](const MeasureRow& row) {
                 return run.region_of(row.node) == "fputc" ? row.visits : 0;
               }) == 100'000U);
    BOOST_TEST(shell("stat -c %A posix", run.start_directory).out.starts_with("-rw-"));
  }
}

BOOST_AUTO_TEST_CASE(threads_that_share_a_stream_lose_no_letter) {
  BOOST_TEST(launch({.command = build({.source = "probes/shared_stream.c"})}).status == 0);
}

BOOST_AUTO_TEST_CASE(fortran_counts) {
  check_bytes(Recorded({.command = build({.source = "probes/writes.f90"})}), "fortran", 10'000'000,
              0);
}

BOOST_AUTO_TEST_CASE(nothing_counts_when_off_or_paused) {
  const Recorded off({.command = forms(), .environment = "WAITSCOPE_PROBES=threads"});
  BOOST_TEST(!off.measured("io"));
  BOOST_TEST(off.own.rows<IoRow>().empty());
  const Recorded paused({.command = forms(), .environment = "WAITSCOPE_PAUSED=1"});
  BOOST_TEST(paused.own.rows<IoRow>().empty());
}

BOOST_AUTO_TEST_CASE(a_tool_that_only_openmp_loads_claims_no_calls_of_libc) {
  const Recorded run({.command = build({.source = "probes/page_faults.c", .openmp = true}),
                      .environment = "WAITSCOPE_PROBES=io,threads,heap",
                      .attach = Attach::kLinked});
  for (const char* topic : {"io", "threads", "heap"}) BOOST_TEST(!run.measured(topic), topic);
}

BOOST_AUTO_TEST_CASE(errors_cancellation_and_signal_handlers_are_undisturbed) {
  const Recorded run({.command = build({.source = "probes/interrupted_calls.c"})});
  check_bytes(run, "interrupted", 100'000, 0);
  check_bytes(run, "after_jump", 5, 0);
  BOOST_TEST(run.own.rows<profile::OpenVisitRow>().empty());
  const auto computed_ns = sum<MeasureRow>(run.own, [&](const MeasureRow& row) {
    return row.thread == 0 && run.region_of(row.node) == "thread" ? row.self_ns : 0;
  });
  BOOST_TEST(1e-9 * computed_ns >= run.truth("after_jump"));
}

BOOST_AUTO_TEST_CASE(past_thousands_of_files_names_fold_and_totals_stay) {
  const Recorded run({.command = build({.source = "probes/many_files.c"}) + " 5000"});
  BOOST_TEST(run.own.rows<IoFileRow>().size() == 2001U);
  BOOST_TEST(of_file(run, "part-*.dat", &IoRow::bytes_written) == 3000U);
  BOOST_TEST(sum<IoRow>(run.own, [](const IoRow& row) { return row.calls; }) == 15'000U);
}

BOOST_AUTO_TEST_CASE(the_runtimes_own_io_and_waits_are_not_the_programs) {
  const Recorded run(
      {.command = build({.source = "probes/quiet_runtimes.c", .mpi = true, .openmp = true}),
       .ranks = 2,
       .threads = 2,
       .environment = "OMP_WAIT_POLICY=passive OMP_DISPLAY_ENV=true OMP_PROC_BIND=true"});
  BOOST_TEST((run.measured("io") && run.measured("threads")));
  std::string paths;
  for (const IoFileRow& file : run.own.rows<IoFileRow>()) paths += file.path + " ";
  BOOST_TEST(paths == "");
  BOOST_TEST(run.own.rows<profile::LockWaitRow>().empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace waitscope::test
