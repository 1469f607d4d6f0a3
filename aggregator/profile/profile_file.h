#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "aggregator/profile/profile.h"

namespace waitscope::profile {

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::uint32_t kMostRanks = 1 << 24;

// Streams a profile: each rank as it arrives, then the shared tables, which mark it whole.
class ProfileWriter {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  explicit ProfileWriter(Sink sink);
  void add(const PackedRank& rank);
  void finish(const Tables& shared);

 private:
  Sink sink_;
};

// Replaces `path` only once the new file is whole.
void write_profile(const std::string& path, const Profile& profile);

// Throws std::system_error, or a FormatError that names the file and what is wrong with it.
Profile read_profile(const std::string& path);

}  // namespace waitscope::profile
