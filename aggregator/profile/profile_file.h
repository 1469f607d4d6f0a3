#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "aggregator/profile/profile.h"

namespace waitscope::profile {

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::uint32_t kMostRanks = 1 << 24;

// Streams a profile: the ranks as they arrive, then the shared tables, which mark it whole.
class ProfileWriter {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  // Sections are gathered to this size, since each write is slow on a parallel file system.
  static constexpr std::size_t kPieceBytes = 256 << 10;

  explicit ProfileWriter(Sink sink);
  void add(const PackedRank& rank);
  void finish(const Tables& shared);

 private:
  void flush();

  Sink sink_;
  std::string piece_;
};

// Replaces `path` only once the new file is whole.
void write_profile(const std::string& path, const Profile& profile);

// Throws std::system_error, or a FormatError that names the file and what is wrong with it.
// The ranks past the first `bytes_to_hold` of the file are read only when they are used.
Profile read_profile(const std::string& path, std::uint64_t bytes_to_hold = 32 << 20);

}  // namespace waitscope::profile
