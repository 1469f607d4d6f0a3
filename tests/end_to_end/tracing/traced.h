#pragma once

#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {

// A command line of tests/programs/tracing/mixes.c.
std::string mix(const std::string& kind, int count);

Run launch_traced(Launch how);

// otf2-print must read the trace with no warning.
void check_prints(const std::string& run_directory);

// A traced run whose trace both readers take, and find nothing wrong in.
struct Traced {
  explicit Traced(const Launch& how);

  // 0 if there is none of this class of python3-otf2.
  std::int64_t records(const std::string& name) const;

  void check_regions_agree() const;
  void check_messages_agree() const;

  Run run;
  Json trace;  // What read_trace.py prints.
  Json profile;
};

}  // namespace waitscope::test
