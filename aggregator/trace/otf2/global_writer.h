#pragma once

#include <string>
#include <unordered_map>

#include "aggregator/trace/otf2/archive.h"

namespace waitscope::trace::otf2 {

inline constexpr OTF2_SystemTreeNodeRef kWholeMachine = 0;

// Writes global definitions, each text just before the first that needs it.
class GlobalWriter {
 public:
  explicit GlobalWriter(OTF2_Archive* archive)
      : writer_(checked(OTF2_Archive_GetGlobalDefWriter(archive))) {}

  // Calls one of OTF2_GlobalDefWriter_Write*.
  template <typename... Parameters, typename... Arguments>
  void write(OTF2_ErrorCode (*definition)(OTF2_GlobalDefWriter*, Parameters...),
             Arguments... arguments) {
    check(definition(writer_, arguments...));
  }

  OTF2_StringRef text(const std::string& whole) {
    const auto [known, is_new] = texts_.try_emplace(whole.substr(0, kLongestText), texts_.size());
    if (is_new) write(OTF2_GlobalDefWriter_WriteString, known->second, known->first.c_str());
    return known->second;
  }

 private:
  static constexpr std::size_t kLongestText = OTF2_CHUNK_SIZE_MIN / 2;

  OTF2_GlobalDefWriter* writer_;
  std::unordered_map<std::string, OTF2_StringRef> texts_;
};

}  // namespace waitscope::trace::otf2
