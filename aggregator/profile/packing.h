#pragma once

#include <string>
#include <string_view>

#include "aggregator/profile/tables.h"

namespace waitscope::profile {

// Far above real use: a rank with a million call paths unpacks to under 100 MB.
inline constexpr std::uint64_t kMostUnpackedBytes = std::uint64_t{1} << 30;

// Tables as one checksummed zstd frame around a FlatBuffer.
std::string pack(const Tables& tables);

// Trusts nothing; throws FormatError.
Tables unpack(std::string_view bytes);

}  // namespace waitscope::profile
