#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/attaching/installation.h"

namespace waitscope::test {
namespace {

Outcome in_scratch(const std::string& command) { return shell(command, scratch_directory()); }

std::string gcc_program(const std::string& flags = "") {
  return build(
      {.source = "attaching/hybrid.c", .openmp = true, .compiler = Compiler::kGcc, .flags = flags});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(the_run_command)

BOOST_AUTO_TEST_CASE(status_signals_streams_and_arguments_pass_through) {
  BOOST_TEST(in_scratch("waitscope run sh -c 'exit 42'").status == 42);
  BOOST_TEST(in_scratch("waitscope run sh -c 'kill -TERM $$'; exit").status == 128 + 15);
  BOOST_TEST(in_scratch("echo text | waitscope run cat").out == "text\n");
  BOOST_TEST(in_scratch("waitscope run printf '[%s]' --help '' -- 'a b' --dir").out ==
             "[--help][][--][a b][--dir]");
  BOOST_TEST(in_scratch("waitscope run --paused -- printf '[%s]' -- -x").out == "[--][-x]");
  BOOST_TEST(in_scratch("waitscope run printf '[%s]' report run '[a,b]'").out ==
             "[report][run][[a,b]]");
}

BOOST_AUTO_TEST_CASE(a_bad_flag_is_an_error_and_nothing_runs) {
  for (const char* flags : {"--no-such-flag", "--memory lots", "--mpi=lam", "--paused=maybe"}) {
    const Outcome outcome = in_scratch(fmt::format("waitscope run {} echo ran", flags));
    BOOST_TEST(outcome.status == 2, flags);
    BOOST_TEST(outcome.out == "");
    BOOST_TEST(contains(outcome.err, std::string(flags, 5)), outcome.err);
  }
  BOOST_TEST(contains(in_scratch("waitscope run --merge off echo ran").err, "--merge=off"));
}

BOOST_AUTO_TEST_CASE(a_program_that_cannot_run_gives_a_shells_status) {
  BOOST_TEST(in_scratch("waitscope run ./absent").status == 127);
  BOOST_TEST(in_scratch("touch plain; waitscope run ./plain").status == 126);
  BOOST_TEST(in_scratch("waitscope doctor ./absent").status == 2);
}

BOOST_AUTO_TEST_CASE(a_static_program_runs_and_the_user_is_told) {
  const std::string program = build({.source = "attaching/hybrid.c", .flags = "-static"});
  const Run run = launch_or_throw({.command = program});
  BOOST_TEST(run.truth("sum") == 4995000);
  BOOST_TEST(contains(run.err, "linked statically"), run.err);
  BOOST_TEST(contains(in_scratch("waitscope doctor " + program).out, "linked statically"));
}

BOOST_AUTO_TEST_CASE(a_setgid_program_runs_and_the_user_is_told) {
  // Debian's chage belongs to the group "shadow".
  const Outcome outcome = in_scratch("waitscope run chage --help");
  BOOST_TEST(outcome.status == 0);
  BOOST_TEST(contains(outcome.err, "setgid"), outcome.err);
}

BOOST_AUTO_TEST_CASE(the_prefix_may_have_spaces_colons_and_dollar_signs) {
  const Run run =
      launch_installed({.command = gcc_program(), .threads = 2}, install_as("a b:$LIB"));
  BOOST_TEST(visits_of(export_json(run.directory), "omp parallel") == 20);
  BOOST_TEST(shell("test -s report.txt", run.directory).status == 0, run.err);
}

BOOST_AUTO_TEST_CASE(the_users_own_preloads_stay) {
  const Outcome outcome =
      in_scratch("LD_PRELOAD=libz.so.1 waitscope run waitscope run printenv LD_PRELOAD");
  BOOST_TEST(outcome.out.ends_with(":libz.so.1\n"), outcome.out);
  BOOST_TEST(count_of(outcome.out, "libwaitscope") == 2, outcome.out);
}

BOOST_AUTO_TEST_CASE(a_program_under_address_sanitizer_runs) {
  const Run run = launch_or_throw({.command = gcc_program("-fsanitize=address"), .threads = 2});
  BOOST_TEST(run.truth("sum") == 4995000);
}

BOOST_AUTO_TEST_CASE(the_manual_page_and_completion_follow_the_commands) {
  const std::string share = installation() + "/share";
  const Outcome manual = shell_or_throw("man --warnings -l " + share + "/man/man1/waitscope.1");
  BOOST_TEST(manual.err == "");
  for (const char* part : {"waitscope doctor [PROGRAM]", "--search-path DIRS", "WAITSCOPE_MPIT"}) {
    BOOST_TEST(contains(manual.out, part), part);
  }
  const auto complete = [&](const std::string& line) {
    return shell_or_throw(
               fmt::format(". {}/bash-completion/completions/waitscope; COMP_WORDS=({}); "
                           "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _waitscope waitscope "
                           "${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[*]}}",
                           share, line))
        .out;
  };
  BOOST_TEST(complete("waitscope doc") == "doctor\n");
  BOOST_TEST(complete("waitscope run --samp") == "--sampling\n");
  BOOST_TEST(complete("waitscope export run --format js") == "json\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
