// Usage: forget_replay PROFILE. Takes the trace's figures out, as if it had been too long to read.
#include "aggregator/profile/profile_file.h"
#include "aggregator/profile/trace_rows.h"

int main(int count, char** words) {
  using namespace waitscope::profile;
  if (count != 2) return 2;
  Profile profile = read_profile(words[1]);
  for (const auto table : {ReplayRow::kTable, StretchRow::kTable, CriticalSegmentRow::kTable}) {
    profile.shared.remove(table);
  }
  for (PackedRank& rank : profile.ranks) {
    Tables tables = rank.tables();
    for (const auto table : {ExactWaitRow::kTable, TracedCallRow::kTable, CausedWaitRow::kTable,
                             CriticalRow::kTable}) {
      tables.remove(table);
    }
    rank.bytes = pack(tables);
  }
  write_profile(words[1], profile);
}
