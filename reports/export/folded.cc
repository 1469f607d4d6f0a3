#include "reports/export/formats.h"
#include "reports/export/whole_units.h"

namespace waitscope::exports {

std::string folded(const analysis::Analysis& analysis) {
  std::string text;
  for (analysis::Index path = 0; path < analysis.paths.size(); ++path) {
    const std::uint64_t weight = whole_units(analysis.paths[path].self_s, 1e6);
    if (weight == 0) continue;
    std::vector<std::string_view> frames = analysis.frames_of(path);
    frames.insert(frames.begin(), analysis.run.program);
    for (const std::string_view frame : frames) {
      for (const char letter : frame) text += letter == ';' ? ':' : letter;
      text += ';';
    }
    text.back() = ' ';
    text += std::to_string(weight) + '\n';
  }
  return text;
}

}  // namespace waitscope::exports
