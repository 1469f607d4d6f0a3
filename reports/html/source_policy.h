#pragma once

#include <string>
#include <vector>

namespace waitscope::html {

struct SourcePolicy {
  bool embed = true;
  std::vector<std::string> search_path;
};

}  // namespace waitscope::html
