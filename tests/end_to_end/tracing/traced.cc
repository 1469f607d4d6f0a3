#include "tests/end_to_end/tracing/traced.h"

#include <boost/test/unit_test.hpp>
#include <cmath>

namespace waitscope::test {
namespace {

Json read_trace(const std::string& directory) {
  // Debian's module is for Debian's interpreter.
  const std::string reader =
      "/usr/bin/python3 " + quoted(project_file("tests/end_to_end/tracing/read_trace.py"));
  return Json::parse(shell_or_throw(reader + " traces.otf2", directory).out);
}

}  // namespace

std::string mix(const std::string& kind, int count) {
  return build({.source = "tracing/mixes.c", .mpi = true, .openmp = true}) + " " + kind + " " +
         std::to_string(count);
}

Run launch_traced(Launch how) {
  how.environment += " WAITSCOPE_TRACE=1 OMP_WAIT_POLICY=passive";
  return launch_or_throw(how);
}

void check_prints(const std::string& run_directory) {
  BOOST_TEST(shell_or_throw("otf2-print -Werror --silent traces.otf2", run_directory).err == "");
}

Traced::Traced(const Launch& how)
    : run(launch_traced(how)),
      trace(read_trace(run.directory)),
      profile(export_json(run.directory)) {
  const Outcome printed = shell_or_throw("otf2-print -Werror -A traces.otf2", run.directory);
  BOOST_TEST(printed.err == "");
  BOOST_TEST(!contains(printed.out, "INVALID"));
  BOOST_TEST(trace["faults"].dump() == "[]");
}

std::int64_t Traced::records(const std::string& name) const {
  return trace["records"].has(name) ? trace["records"][name].integer() : 0;
}

void Traced::check_regions_agree() const {
  for (const Json& region : profile["regions"].items()) {
    const std::string name = region["name"].text();
    const std::string type = region["type"].text();
    if (type != "MPI" && type != "OMP") continue;
    const Json in_profile = profile["regions"].where("name", name);
    const Json in_trace = trace["regions"].where("name", name);
    // The trace has a visit for each piece of a task.
    const double visits =
        name == "omp task" ? records("ThreadTaskComplete") : in_trace.sum("visits");
    BOOST_TEST(visits == in_profile.sum("visits"), name << ": " << visits << " visits");
    if (type != "MPI" || name == "MPI_Finalize") continue;
    const double time_s = in_profile.sum("time_s");
    BOOST_TEST(std::abs(in_trace.sum("time_s") - time_s) < 1e-3 * time_s + 1e-8 * visits,
               name << ": " << in_trace.sum("time_s") << " s against " << time_s);
  }
}

void Traced::check_messages_agree() const {
  BOOST_TEST(trace["messages"].size() == profile["messages"].size());
  for (const Json& pair : profile["messages"].items()) {
    const Json traced =
        trace["messages"].where("from", pair["from"].integer()).where("to", pair["to"].integer());
    BOOST_TEST(traced.sum("count") == pair["count"].number());
    BOOST_TEST(traced.sum("bytes") == pair["bytes"].number());
  }
  BOOST_TEST(trace["pairs"]["early"].integer() == 0);
  BOOST_TEST(trace["early_collectives"].integer() == 0);
}

}  // namespace waitscope::test
