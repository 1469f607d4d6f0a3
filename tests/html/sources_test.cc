#include <boost/test/unit_test.hpp>

#include "reports/html/source_file.h"
#include "tests/harness/shell.h"

namespace waitscope::html {
namespace {

constexpr std::uint64_t kYear2020 = 1'577'836'800'000'000'000;

struct Tree {
  Tree() {
    test::shell_or_throw(
        "mkdir -p a/src b folder.c && echo first > a/src/x.c && echo second > b/x.c && "
        "echo upper > Y.F90 && echo private > key && ln -s key link.c && mkfifo pipe.c && "
        "printf 'a\\0b' > binary.c && find . -exec touch -d 2019-06-01 {} + && echo new > new.c",
        root);
  }

  SourceFile read(const std::string& path, const std::vector<std::string>& search = {}) const {
    return read_source(path, search, kYear2020);
  }

  std::string root = test::scratch_directory();
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(only_regular_source_files_are_read, Tree) {
  BOOST_TEST(read(root + "/a/src/x.c").text == "first\n");
  BOOST_TEST(read(root + "/Y.F90").text == "upper\n");
  for (const char* name : {"/key", "/link.c", "/pipe.c", "/folder.c", "/binary.c"}) {
    const SourceFile found = read(root + name);
    BOOST_TEST((found.status == SourceStatus::kNotSource), name);
    BOOST_TEST(found.text.empty());
  }
  BOOST_TEST((read("/gone/key", {root}).status == SourceStatus::kNotSource));
}

BOOST_FIXTURE_TEST_CASE(a_changed_file_is_not_read, Tree) {
  const SourceFile found = read(root + "/new.c");
  BOOST_TEST((found.status == SourceStatus::kChanged));
  BOOST_TEST(found.text.empty());
}

BOOST_FIXTURE_TEST_CASE(the_search_path_gives_the_longest_tail, Tree) {
  BOOST_TEST((read("/gone/src/x.c").status == SourceStatus::kMissing));
  BOOST_TEST(read("/gone/src/x.c", {root + "/b", root + "/a"}).text == "first\n");
  BOOST_TEST(read("src/x.c", {root + "/b"}).text == "second\n");
}

}  // namespace waitscope::html
