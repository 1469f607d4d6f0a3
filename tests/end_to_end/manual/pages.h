#pragma once

#include <string>
#include <vector>

namespace waitscope::test {

// A Markdown file of the manual.
struct Page {
  std::string path;
  std::vector<std::string> prose;         // The lines outside code blocks.
  std::vector<std::string> shell_blocks;  // Those that are not marked as not run.
};

// README.md and the pages of docs/.
const std::vector<Page>& pages();
const Page& page_at(const std::string& path);

// Each stretch of `text` between `open` and the next `close`.
std::vector<std::string> enclosed(const std::string& text, const std::string& open,
                                  const std::string& close);

}  // namespace waitscope::test
