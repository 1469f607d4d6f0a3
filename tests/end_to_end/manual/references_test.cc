// What the manual's prose names must exist.
#include <unistd.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cctype>

#include "support/file.h"
#include "support/words.h"
#include "tests/end_to_end/manual/pages.h"
#include "tests/harness/shell.h"

namespace waitscope::test {
namespace {

std::string prose_of(const Page& page) {
  std::string text;
  for (const std::string& line : page.prose) text += line + " ";
  return text;
}

// As GitHub makes them.
bool has_anchor(const Page& page, const std::string& anchor) {
  return std::ranges::any_of(page.prose, [&](const std::string& line) {
    if (!line.starts_with('#')) return false;
    std::string made;
    for (const unsigned char letter : lower_case(line.substr(line.find(' ') + 1))) {
      if (letter == ' ') made += '-';
      if (std::isalnum(letter) != 0 || letter == '-' || letter == '_') made += letter;
    }
    return made == anchor;
  });
}

std::string resolved(const Page& page, const std::string& target) {
  if (target.empty()) return page.path;
  if (target.starts_with("../")) return target.substr(3);
  return page.path.starts_with("docs/") ? "docs/" + target : target;
}

BOOST_AUTO_TEST_CASE(the_generated_pages_are_current) {
  for (const std::string name : {"commands", "options"}) {
    const Outcome diff = shell("waitscope describe " + name + " | diff - docs/" + name + ".md");
    BOOST_TEST(diff.status == 0, "run tools/update_manual:\n" + diff.out);
  }
}

BOOST_AUTO_TEST_CASE(links_lead_to_a_file_and_a_heading) {
  for (const Page& page : pages()) {
    for (const std::string& link : enclosed(prose_of(page), "](", ")")) {
      if (contains(link, "://")) continue;
      BOOST_TEST_INFO_SCOPE(page.path + ": " + link);
      const std::size_t mark = link.find('#');
      const std::string file = resolved(page, link.substr(0, mark));
      BOOST_TEST(access(file.c_str(), R_OK) == 0);
      if (mark != link.npos) BOOST_TEST(has_anchor(page_at(file), link.substr(mark + 1)));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_index_lists_every_page) {
  const std::string index = read_file("docs/README.md");
  for (const Page& page : pages()) {
    const std::string name(base_name(page.path));
    BOOST_TEST((name == "README.md" || contains(index, "(" + name + ")")), name);
  }
}

BOOST_AUTO_TEST_CASE(commands_flags_and_variables_exist) {
  const std::string commands = read_file("docs/commands.md");
  const std::string known = read_file("docs/options.md") + read_file("include/waitscope.h");
  const std::string help_of_run = shell_or_throw("waitscope run --help").out;
  for (const Page& page : pages()) {
    // That one names the macros of the code.
    if (page.path == "docs/architecture.md") continue;
    for (const std::string& code : enclosed(prose_of(page), "`", "`")) {
      BOOST_TEST_INFO_SCOPE(page.path + ": " + code);
      const std::vector<std::string> words = split(code, " =");
      std::string help;
      for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (word.starts_with("WAITSCOPE_") && word != "WAITSCOPE_*") {
          BOOST_TEST(contains(known, word));
        } else if (i > 0 && words[i - 1] == "waitscope" && std::islower(word[0]) != 0) {
          const auto section = enclosed(commands + "\n## ", "## " + word + "\n", "\n## ");
          BOOST_TEST(section.size() == 1U);
          help = word == "run" || section.empty() ? help_of_run : section[0];
        } else if (!help.empty() && word.starts_with('-') && word != "--help") {
          BOOST_TEST(contains(help, word));
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_messages_under_troubleshooting_are_the_products) {
  const std::string product = read_file("bin/waitscope") + read_file("lib/libwaitscope.so") +
                              read_file("lib/libwaitscope-start.so") +
                              read_file("lib/waitscope/libgomp-stand-in.so");
  const std::vector<std::string>& lines = page_at("docs/troubleshooting.md").prose;
  int messages = 0;
  for (auto line = std::ranges::find(lines, "## By message"); line != lines.end(); ++line) {
    if (!line->starts_with("| `")) continue;
    for (const std::string& message : enclosed(enclosed(*line, "|", "|").at(0), "`", "`")) {
      BOOST_TEST(contains(product, message), message);
      ++messages;
    }
  }
  BOOST_TEST(messages >= 20);
}

}  // namespace
}  // namespace waitscope::test
