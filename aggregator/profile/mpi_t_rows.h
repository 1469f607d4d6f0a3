#pragma once

#include "aggregator/profile/row.h"

// Shared tables of what the MPI library tells about itself through MPI_T. topic::kMpiT is marked
// only if it has performance variables or events; control variables may be there without it.
namespace waitscope::profile {

// A control variable that matters for performance, was asked for, or was set by the user.
struct MpiTControlRow {
  std::string name;
  std::string value;  // Ranks that differ give several rows.
  std::string description;
  bool is_set_by_user;
  std::uint64_t ranks;
  static constexpr std::uint64_t kRowLimit = 1024;
  WAITSCOPE_TABLE(MpiTControlRow, "mpi_t_controls", KEY(name), KEY(value), LEAST(description),
                  MOST(is_set_by_user), SUM(ranks));
};

enum class MpiTKind : std::uint8_t {
  kLevel = 0,        // Such as a queue's length. A rank's value is the peak of its readings.
  kCount = 1,        // A rank's value is the growth from MPI_Init on.
  kNanoseconds = 2,  // Likewise, for a timer.
  kEvent = 3,        // A rank's value is how often it fired.
};

// The variables that mean the same in every MPI, whatever their names there.
enum class MpiTMeaning : std::uint8_t {
  kOther = 0,
  kUnexpectedQueue = 1,  // Messages that arrived before their receive was posted.
  kPostedQueue = 2,      // Receives that wait for their message.
};

// A performance variable or an event. Each one that was read has a row, even if it stayed 0.
struct MpiTValueRow {
  std::string name;
  MpiTKind kind;
  MpiTMeaning meaning;
  std::string description;
  std::uint64_t total;  // Of the ranks' values; for a level only its mean is of use.
  std::uint64_t most;   // The greatest value of any rank.
  std::uint32_t most_rank;
  std::uint64_t ranks;
  WAITSCOPE_TABLE(MpiTValueRow, "mpi_t_values", KEY(name), KEY(kind), LEAST(meaning),
                  LEAST(description), SUM(total), MOST(most), FOLLOW(most_rank), SUM(ranks));
};

// The MPI call at whose end a rank's level peaked, or during which events fired. Zeros are absent.
struct MpiTSiteRow {
  std::string name;
  MpiTKind kind;
  Id node;
  std::uint64_t total;  // Use this for an event,
  std::uint64_t most;   // and this for a level.
  WAITSCOPE_TABLE(MpiTSiteRow, "mpi_t_sites", KEY(name), KEY(kind), KEY(node), SUM(total),
                  MOST(most));
};

}  // namespace waitscope::profile
