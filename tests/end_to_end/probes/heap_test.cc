#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "aggregator/profile/heap_rows.h"
#include "tests/end_to_end/probes/recorded.h"

namespace waitscope::test {
namespace {

using profile::HeapPathRow;

constexpr const char* kHeapOn = "WAITSCOPE_PROBES=heap";

std::string program(const std::string& flags = "") {
  return build({.source = "probes/heap_peak.cc", .compiler = Compiler::kGcc, .flags = flags});
}

std::uint64_t under(const Recorded& run, const std::string& function,
                    std::uint64_t HeapPathRow::* figure = &HeapPathRow::peak_bytes) {
  return sum<HeapPathRow>(run.own, [&](const HeapPathRow& row) {
    return std::ranges::count(run.stack_of(row.frame), function) != 0 ? row.*figure : 0;
  });
}

BOOST_AUTO_TEST_SUITE(heap)

BOOST_AUTO_TEST_CASE(the_peak_belongs_to_the_paths_that_held_it) {
  const Recorded run({.command = program(), .environment = kHeapOn});
  BOOST_TEST(run.measured("heap"));
  BOOST_TEST(under(run, "holds_a_vector") == 40'000'000U);
  BOOST_TEST(under(run, "grows") == 24'000'000U);
  BOOST_TEST(1.0 * under(run, "holds_small_blocks") == 16e6, boost::test_tools::tolerance(0.05));
  BOOST_TEST(under(run, "churns") + under(run, "leaks") == 0U);
  BOOST_TEST(under(run, "churns", &HeapPathRow::allocated_bytes) == 1'200'000'000U);
  BOOST_TEST(under(run, "leaks", &HeapPathRow::live_bytes) == 50'000'000U);
  BOOST_TEST(under(run, "holds_small_blocks", &HeapPathRow::live_bytes) == 0U);
  BOOST_TEST(run.own.only_row<profile::HeapRow>().peak_bytes ==
             sum<HeapPathRow>(run.own, [](const HeapPathRow& row) { return row.peak_bytes; }));
}

BOOST_AUTO_TEST_CASE(it_is_off_by_default) {
  const Recorded run({.command = program()});
  BOOST_TEST(!run.measured("heap"));
  BOOST_TEST(run.own.rows<HeapPathRow>().empty());
}

BOOST_AUTO_TEST_CASE(an_allocator_in_a_library_keeps_its_blocks_and_is_measured) {
  const std::string library =
      build({.source = "probes/own_allocator.c", .flags = "-fno-builtin -shared -fPIC"});
  const Recorded run(
      {.command = program(), .environment = "LD_PRELOAD=" + library + " " + kHeapOn});
  BOOST_TEST(under(run, "holds_a_vector") == 40'000'000U);
}

BOOST_AUTO_TEST_CASE(an_allocator_in_the_program_works_and_is_said_to_hide_the_heap) {
  const std::string object =
      build({.source = "probes/own_allocator.c", .flags = "-fno-builtin -fPIC -c"});
  const Recorded run({.command = program(object), .environment = kHeapOn});
  BOOST_TEST(!run.measured("heap"));
  BOOST_TEST(contains(run.err, "malloc built in"), run.err);
}

BOOST_AUTO_TEST_CASE(programs_with_sanitizers_keep_working) {
  for (const char* sanitizer : {"-fsanitize=address", "-fsanitize=thread"}) {
    for (const Compiler compiler : {Compiler::kGcc, Compiler::kClang}) {
      const Launch plain{
          .command =
              build({.source = "probes/lock_waits.c", .compiler = compiler, .flags = sanitizer}),
          .attach = Attach::kNone};
      const Run run = launch({.command = plain.command, .timeout_s = 30});
      BOOST_TEST(run.status == launch(plain).status, sanitizer << ": " << run.err);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace waitscope::test
