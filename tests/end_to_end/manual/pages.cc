#include "tests/end_to_end/manual/pages.h"

#include <stdexcept>

#include "support/file.h"
#include "support/words.h"
#include "tests/harness/shell.h"

namespace waitscope::test {
namespace {

Page read_page(const std::string& path) {
  Page page{path};
  bool is_in_block = false;
  bool is_run = false;
  for (const std::string& line : split(read_file(path), "\n")) {
    if (line.starts_with("```")) {
      is_in_block = !is_in_block;
      is_run = line == "```sh" && !page.prose.back().starts_with("<!-- not run: ");
      if (is_run) page.shell_blocks.emplace_back();
      page.prose.emplace_back();
    } else if (!is_in_block) {
      page.prose.push_back(line);
    } else if (is_run && !line.starts_with("tools/") && !line.starts_with("bazel ")) {
      page.shell_blocks.back() += line + "\n";
    }
  }
  return page;
}

}  // namespace

const std::vector<Page>& pages() {
  static const std::vector<Page> all = [] {
    std::vector<Page> read;
    for (const std::string& path : split(shell_or_throw("ls README.md docs/*.md").out, "\n")) {
      read.push_back(read_page(path));
    }
    return read;
  }();
  return all;
}

const Page& page_at(const std::string& path) {
  for (const Page& page : pages()) {
    if (page.path == path) return page;
  }
  throw std::runtime_error("the manual has no page " + path);
}

std::vector<std::string> enclosed(const std::string& text, const std::string& open,
                                  const std::string& close) {
  std::vector<std::string> found;
  for (std::size_t at = text.find(open); at != text.npos; at = text.find(open, at)) {
    const std::size_t begin = at + open.size();
    const std::size_t end = text.find(close, begin);
    if (end == text.npos) break;
    found.push_back(text.substr(begin, end - begin));
    at = end + close.size();
  }
  return found;
}

}  // namespace waitscope::test
