#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <filesystem>

#include "support/file.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

constexpr const char* kHotComment = "onerror=alert(2)";

std::string tour_program() {
  return build({.source = "page/tour.c",
                .mpi = true,
                .openmp = true,
                .flags = "-I" + quoted(product_prefix() + "/include")});
}

Run run_tour(int ranks, const std::string& environment = "") {
  return launch_or_throw({.command = tour_program() + " '<script>alert(3)</script>'",
                          .ranks = ranks,
                          .threads = 2,
                          .environment = "OMP_WAIT_POLICY=passive WAITSCOPE_METRICS=os "
                                         "WAITSCOPE_PROBES=io,threads,heap " +
                                         environment});
}

const Run& tour() {
  static const Run run = run_tour(3);
  return run;
}

const Run& traced_tour() {
  static const Run run = run_tour(2, "WAITSCOPE_TRACE=1");
  return run;
}

void run_in_browser(const std::string& script, const std::string& directory) {
  const std::filesystem::path lock =
      project_file("external/page_modules/node_modules/.package-lock.json");
  const Outcome outcome =
      shell(fmt::format("HOME=$PWD NODE_PATH={} {} {}", quoted(lock.parent_path()),
                        quoted(project_file("external/page_modules/node")),
                        quoted(project_file("tests/html/" + script))),
            directory, 800);
  BOOST_TEST(outcome.status == 0, outcome.out + outcome.err);
}

}  // namespace

BOOST_AUTO_TEST_CASE(only_excerpts_are_embedded_and_only_if_allowed) {
  const std::string page = read_file(tour().directory + "/report.html");
  BOOST_TEST(page.size() < 500'000);
  BOOST_TEST(contains(page, kHotComment));
  BOOST_TEST(!contains(page, "would break a careless one"));

  shell_or_throw("WAITSCOPE_EMBED_SOURCE=off waitscope report run --html off.html",
                 tour().start_directory);
  BOOST_TEST(!contains(read_file(tour().start_directory + "/off.html"), kHotComment));
}

BOOST_AUTO_TEST_CASE(source_newer_than_its_binary_is_left_out) {
  const std::string& directory = tour().start_directory;
  shell_or_throw(fmt::format("touch -r {0} built && touch -d 1971-01-01 {0} && "
                             "waitscope report run --html stale.html && touch -r built {0}",
                             quoted(tour_program())),
                 directory);
  const std::string page = read_file(directory + "/stale.html");
  BOOST_TEST(!contains(page, kHotComment));
  BOOST_TEST(contains(page, R"("status":"changed")"));
}

BOOST_AUTO_TEST_CASE(the_pages_work_in_a_browser) {
  const Run bare = launch_or_throw({.command = "sleep 0.01",
                                    .environment = "WAITSCOPE_SAMPLING=0 WAITSCOPE_PROBES=none "
                                                   "WAITSCOPE_EMBED_SOURCE=off"});
  const std::string directory = scratch_directory();
  shell_or_throw(
      fmt::format("cp {0}/report.html tour.html && cp {2}/report.html bare.html && "
                  "waitscope export {0} --format json > tour.json && "
                  "waitscope diff {1} {0} --html diff.html > diff.txt && "
                  "waitscope scaling {1} {0} --html scaling.html > scaling.txt",
                  quoted(tour().directory), quoted(run_tour(1).directory), quoted(bare.directory)),
      directory);
  shell_or_throw(fmt::format("cp {0}/report.html traced.html && "
                             "waitscope export {0} --format json > traced.json",
                             quoted(traced_tour().directory)),
                 directory);
  run_in_browser("page_test.mjs", directory);
}

BOOST_AUTO_TEST_CASE(speedscope_reads_the_exports) {
  const std::string directory = scratch_directory();
  shell_or_throw(fmt::format("waitscope export {0} --format json > tour.json && "
                             "waitscope export {0} --format folded > tour.folded && "
                             "waitscope export {0} --format pprof > tour.pb.gz && "
                             "waitscope export {0} --format perfetto > binned.json && "
                             "waitscope export {1} --format json > traced.json && "
                             "waitscope export {1} --format perfetto > slices.json",
                             quoted(tour().directory), quoted(traced_tour().directory)),
                 directory);
  run_in_browser("speedscope_test.mjs", directory);
}

}  // namespace waitscope::test
