#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace waitscope::html {

enum class SourceStatus : std::uint8_t { kRead, kMissing, kChanged, kNotSource };

struct SourceFile {
  SourceStatus status = SourceStatus::kMissing;
  std::string text;
};

// When the file was last written, or 0 if it is not there.
std::uint64_t modified_unix_ns(const std::string& path);

// Looks at `path`, then for ever shorter tails of it in the search path. The path comes from a
// profile, which anyone may have made, so only a regular file with a source file's extension is
// read, and none written after `unchanged_since_unix_ns`.
SourceFile read_source(const std::string& path, const std::vector<std::string>& search_path,
                       std::uint64_t unchanged_since_unix_ns);

}  // namespace waitscope::html
