#pragma once

#include <otf2/otf2.h>

#include <memory>
#include <string>

namespace waitscope::trace {

// Throws a TraceError that names `what`, such as "the definitions", unless `code` is success.
void check(OTF2_ErrorCode code, const std::string& what);

using Otf2Reader = std::unique_ptr<OTF2_Reader, decltype(&OTF2_Reader_Close)>;

// Also silences the library, which would print its errors.
Otf2Reader open_otf2(const std::string& anchor_path);

// The size of one of an archive's files, or 0 if there is none. Throws for one that lacks its end,
// where the library would go on to read what its buffer held before.
std::uint64_t size_of_whole_file(const std::string& path);

}  // namespace waitscope::trace
