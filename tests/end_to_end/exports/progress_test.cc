#include <boost/test/unit_test.hpp>

#include "tests/end_to_end/exports/foreign_trace.h"

namespace waitscope::test {
namespace {

// The export is held up in the middle of the trace for as long as nobody reads its output.
BOOST_AUTO_TEST_CASE(a_slow_command_shows_its_progress_on_a_terminal_alone) {
  const std::string directory = foreign_trace("scorep", 300);
  const auto export_read_after = [](const std::string& wait) {
    return "waitscope export trace -f perfetto | { " + wait + "; cat > /dev/null; }";
  };
  const std::string on_terminal =
      export_read_after("until grep -qs '[0-9]%' screen; do sleep 0.1; done");
  const std::string screen =
      shell_or_throw("script -qfec " + quoted(on_terminal) + " screen < /dev/null", directory).out;
  BOOST_TEST(contains(screen, "% ("), screen);
  BOOST_TEST(!contains(screen, "(0 s)"), screen);
  BOOST_TEST((screen.ends_with("    \r") && !contains(screen, "\n")), screen);

  BOOST_TEST(shell_or_throw(export_read_after("sleep 1.3"), directory).err == "");
}

}  // namespace
}  // namespace waitscope::test
