#include <boost/test/unit_test.hpp>

#include "tests/harness/shell.h"

namespace waitscope::test {

BOOST_AUTO_TEST_CASE(the_manual_lists_the_options_of_the_table) {
  BOOST_TEST(shell("waitscope describe options | diff - docs/options.md").status == 0);
}

}  // namespace waitscope::test
