#include <cstdio>
#include <string>

#include "aggregator/profile/profile_file.h"
#include "tests/reports/synthetic_job.h"

int main(int count, char** words) {
  if (count != 5) {
    std::fputs("Usage: synthesize RANKS SITES THREADS PROFILE\n", stderr);
    return 2;
  }
  const auto number = [&](int i) { return static_cast<std::uint32_t>(std::stoul(words[i])); };
  waitscope::profile::write_profile(
      words[4], waitscope::test::synthetic_job({number(1), number(2), number(3)}));
}
