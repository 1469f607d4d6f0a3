#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "support/symbols/readable.h"
#include "tests/end_to_end/sampling/hotspots.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

constexpr const char* kKernel = "physics::hidden_kernel";
constexpr int kKernelLine = 8;

// A copy of the program in a directory of its own, changed by a script and then profiled.
struct Copy {
  Copy(const std::string& flags, const std::string& script = ":",
       Compiler compiler = Compiler::kGcc) {
    const std::string built =
        build({"sampling/named.cc", false, false, compiler, "-rdynamic " + flags});
    shell_or_throw(fmt::format("cp {} app && {}", built, script), home);
    run = launch_or_throw({.command = home + "/app"});
  }

  Json report(const std::string& environment = "") const {
    return Json::parse(
        shell_or_throw(environment + " waitscope export --format json run", run.start_directory)
            .out);
  }

  std::string home = scratch_directory();
  Run run;
};

void check_line(const Json& report) {
  BOOST_TEST(hottest(report)["function"].text() == kKernel);
  BOOST_TEST(report["lines"][0]["file"].text().ends_with("named.cc"));
  BOOST_TEST(report["lines"][0]["line"].integer() == kKernelLine);
  BOOST_TEST(!contains(report["run"]["notices"].dump(), "WAITSCOPE_SEARCH_PATH"));
}

void check_offset(const Json& report, const std::string& advice) {
  BOOST_TEST(hottest(report)["function"].text().starts_with("app+0x"));
  BOOST_TEST(contains(report["run"]["notices"].dump(), advice));
}

constexpr const char* kSplitOff = "objcopy --only-keep-debug app names.dbg && strip app";

}  // namespace

BOOST_AUTO_TEST_SUITE(names)

BOOST_AUTO_TEST_CASE(debug_information_gives_lines_in_each_of_its_forms) {
  for (const char* flags : {"", "-no-pie -gdwarf-4 -gz", "-gsplit-dwarf"}) {
    BOOST_TEST_CONTEXT(flags) check_line(Copy(flags).report());
  }
  check_line(Copy("-gsplit-dwarf", ":", Compiler::kClang).report());
}

// As libm's exp@@GLIBC_2.29 is also expf64.
BOOST_AUTO_TEST_CASE(a_version_does_not_hide_the_usual_name_of_a_function) {
  const Copy copy("-g0 -Wl,--defsym=kernelf64=_ZN7physics13hidden_kernelEi",
                  "objcopy --redefine-sym _ZN7physics13hidden_kernelEi=kernel@@V2 "
                  "--globalize-symbol kernel@@V2 app");
  BOOST_TEST(hottest(copy.report())["function"].text() == "kernel");
}

BOOST_AUTO_TEST_CASE(a_debug_link_is_followed_with_or_without_a_build_id) {
  const std::string script =
      kSplitOff + std::string(" && objcopy --add-gnu-debuglink=names.dbg app");
  check_line(Copy("", script).report());
  check_line(Copy("-Wl,--build-id=none", script).report());
  check_offset(Copy("-Wl,--build-id=none", script + " && echo >> names.dbg").report(), "stripped");
}

BOOST_AUTO_TEST_CASE(without_g_there_are_functions_and_advice) {
  const Json report = Copy("", "strip --strip-debug app").report();
  BOOST_TEST(hottest(report)["function"].text() == kKernel);
  BOOST_TEST(hottest(report)["line"].is_null());
  BOOST_TEST(contains(report["run"]["notices"].dump(), "Build with -g"));
}

BOOST_AUTO_TEST_CASE(a_stripped_function_is_an_offset_until_its_debug_file_is_found) {
  const Copy copy("", kSplitOff);
  check_offset(copy.report(), "stripped");
  BOOST_TEST(hottest(copy.report())["self_s"].number() > 0.03);
  shell_or_throw(
      "id=$(readelf -n app | sed -n 's/.*Build ID: //p') && mkdir -p store/.build-id/${id:0:2} && "
      "mv names.dbg store/.build-id/${id:0:2}/${id:2}.debug",
      copy.home);
  check_line(copy.report("WAITSCOPE_SEARCH_PATH=" + copy.home + "/store"));
}

BOOST_AUTO_TEST_CASE(a_rebuilt_program_never_lends_its_names) {
  const std::string other = build({.source = "sampling/bodies.cc", .openmp = true});
  const Copy named("");
  shell_or_throw("cp " + other + " app", named.home);
  check_line(named.report());

  for (const std::string flags : {"", "-Wl,--build-id=none"}) {
    const Copy stripped(flags, "strip app");
    const std::string rebuilt =
        flags.empty() ? other : build({"sampling/bodies.cc", false, true, {}, flags});
    shell_or_throw("cp " + rebuilt + " app", stripped.home);
    check_offset(stripped.report(), "WAITSCOPE_SEARCH_PATH");
  }
}

BOOST_AUTO_TEST_CASE(openmp_bodies_take_their_holders_name) {
  const auto hottest_in = [](const Build& how) {
    const Json report = export_json(launch_or_throw({.command = build(how)}).directory);
    BOOST_TEST(!contains(report["hotspots"].dump(), "omp_"));
    BOOST_TEST(!contains(report["hotspots"].dump(), "OpenMP body"));
    return hottest(report)["function"].text();
  };
  BOOST_TEST(hottest_in({.source = "sampling/bodies.cc", .openmp = true}).starts_with("holder"));
  BOOST_TEST(hottest_in({"sampling/bodies.cc", false, true, Compiler::kGcc}).starts_with("holder"));
  BOOST_TEST(hottest_in({.source = "sampling/bodies.f90", .openmp = true}) == "solver::holder");
}

BOOST_AUTO_TEST_CASE(eight_ranks_share_one_row_for_each_site) {
  const std::string library =
      build({"sampling/sites.c", true, false, {}, "-DLIBRARY -shared -fPIC"});
  const Run run = launch_or_throw({build({"sampling/sites.c", true, false, {}, library}), 8});
  const Json barriers = export_json(run.directory)["regions"].where("name", "MPI_Barrier");
  BOOST_TEST(barriers.size() == 2U);
  BOOST_TEST(barriers.where("function", "library_step").where("line", 8).sum("visits") == 8);
  BOOST_TEST(barriers.where("function", "main").where("line", 14).sum("visits") == 8);
}

BOOST_AUTO_TEST_CASE(linkage_names_become_readable) {
  for (const auto& [linkage_name, readable] :
       std::initializer_list<std::pair<const char*, const char*>>{
           {"_Z3maxIiET_S0_S0_.constprop.0", "max<int>(int, int)"},
           {"_ZN12_GLOBAL__N_14stepEv.cold", "(anonymous namespace)::step()"},
           {"_ZltIiEbR1AIT_ES3_", "operator< <int>(A<int>&, A<int>&)"},
           {"_ZN1AcviEv", "A::operator int()"},
           {"_Znwm", "operator new(unsigned long)"},
           {"_Z4stepi._omp_fn.2", "step(int)"},
           {"step.omp_outlined_debug__.4", "step"},
           {"__grid_MOD_exchange._omp_fn.0", "grid::exchange"},
           {"memcpy@@GLIBC_2.14", "memcpy"},
           {"inner.0", "inner"},
           {"_Znonsense", "_Znonsense"},
           {"f", "f"}}) {
    BOOST_TEST(symbols::readable_name(linkage_name) == readable);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
