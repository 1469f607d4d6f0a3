#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// What a trace of Waitscope's says beyond OTF2's own rules.
//
// Times are nanoseconds on rank 0's clock. Location group r is rank r. Region i is row i of the
// `nodes` table of the run's profile, so one name has a region for each path that leads to it.
namespace waitscope::trace {

constexpr std::uint64_t location_of(std::uint32_t rank, std::uint32_t thread) {
  return std::uint64_t{thread} << 32 | rank;
}

// What the buffers of a process take together, besides 64 KB for each thread.
inline constexpr std::uint64_t kMostBufferBytes = 64 << 20;

// Properties of the archive. The first is RunRow::start_unix_ns of the profile that it belongs to.
inline constexpr const char* kRunProperty = "WAITSCOPE::RUN";
inline constexpr const char* kClocksProperty = "WAITSCOPE::CLOCKS";  // How many were aligned.
inline constexpr const char* kCutProperty = "WAITSCOPE::CUT";  // Present if any rank ends early.

// Attributes, of type UINT64, that keep records paired across pauses.
// On a send or a completed receive: how many earlier ones of this thread with the same peer,
// communicator and tag are not in the trace, since the last one that is.
inline constexpr const char* kSkippedAttribute = "waitscope::skipped";
// On the end of a collective or the request of a non-blocking one: its number on its communicator,
// counted from 1. Absent where it follows the location's previous one there. Start n of a
// persistent one has the number of its set-up, plus n << 40.
inline constexpr const char* kSequenceAttribute = "waitscope::sequence";

// The code of a notice in the profile: a receive is missing, and nobody knows from which sender.
inline constexpr const char* kLostReceiveNotice = "trace-lost-receive";

// An intercommunicator is a plain one, since python3-otf2 3.0 cannot open a trace that has the real
// thing. Its records name world ranks, and its group has both sides and this name, followed by the
// size of the first side.
inline constexpr std::string_view kBothSidesName = "both sides; the first has ";

// From `time` on a rank's clock, as written, `offset` is added; between two points it is linear.
struct ClockPoint {
  std::uint64_t time;
  std::int64_t offset;
};
using ClockCorrections = std::vector<std::vector<ClockPoint>>;  // By rank.

}  // namespace waitscope::trace
