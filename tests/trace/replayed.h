#pragma once

#include "reports/trace/replay/replay.h"
#include "tests/trace/trace_maker.h"

namespace waitscope::test {

using Amounts = std::map<std::string, Time>;

// A replay's tables, with names for keys. "1.0" is thread 0 of rank 1, and "-" no region.
struct Replayed {
  explicit Replayed(const std::string& anchor, const trace::ClockCorrections& corrections = {});

  trace::ReplayResult result;
  Amounts waits;  // As "1.0 MPI_Recv late_sender 0", which ends with the late rank.
  Amounts path;   // As "1.0 flux".
};

// "KEY=AMOUNT, ...", without the amounts of 0.
std::string text_of(const Amounts& amounts);

}  // namespace waitscope::test
