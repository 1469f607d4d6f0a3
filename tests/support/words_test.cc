#include "support/words.h"

#include <boost/test/unit_test.hpp>
#include <cstdio>
#include <random>

namespace waitscope {

BOOST_AUTO_TEST_CASE(ordinary_paths_are_not_quoted) {
  BOOST_TEST(path_for_shell("runs/waitscope-App_1.2") == "runs/waitscope-App_1.2");
  BOOST_TEST(path_for_shell("-run") == "./-run");
}

BOOST_AUTO_TEST_CASE(a_shell_reads_any_path_back_as_one_word) {
  constexpr std::string_view kLetters = "aZ '\"$`;&|*?~\\(){}#\n\xc3";
  std::mt19937 random(1);
  std::string command = "printf '<%s>'";
  std::string expected;
  for (int i = 0; i < 500; ++i) {
    std::string path(1 + (random() % 8), ' ');
    for (char& letter : path) letter = kLetters[random() % kLetters.size()];
    command += " " + path_for_shell(path);
    expected += "<" + path + ">";
  }
  FILE* shell = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  std::string printed(2 * expected.size(), '\0');
  printed.resize(std::fread(printed.data(), 1, printed.size(), shell));
  BOOST_TEST(pclose(shell) == 0);
  BOOST_TEST(printed == expected);
}

}  // namespace waitscope
