#include "reports/analysis/code.h"

#include "support/file.h"

namespace waitscope::analysis {
namespace {

const std::string kNoName;

}  // namespace

const std::string& Code::function_name(Index function) const {
  return function == kNone ? kNoName : functions[function].name;
}

const std::string& Code::file_name(Index file) const {
  return file == kNone ? kNoName : files[file];
}

std::string Code::short_text(const Place& place) const {
  if (place.file == kNone) return function_name(place.function);
  const std::string file(base_name(files[place.file]));
  return place.line == 0 ? file : file + ":" + std::to_string(place.line);
}

}  // namespace waitscope::analysis
