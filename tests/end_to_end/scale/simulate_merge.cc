// Puts a made-up job through the steps of MPI_Finalize, writes its profile, and prints their costs.
#include <malloc.h>

#include <cstdio>
#include <string>

#include "aggregator/merge/tree.h"
#include "aggregator/profile/profile_file.h"
#include "support/file.h"
#include "tests/end_to_end/scale/halo_job.h"
#include "tests/end_to_end/scale/simulated_ranks.h"

int main(int count, char** words) {
  using namespace waitscope;
  if (count != 4) {
    std::fputs("Usage: simulate_merge RANKS SITES PROFILE\n", stderr);
    return 2;
  }
  // Ranks come and go by the thousand, and each would fault its pages in anew.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  const auto ranks = static_cast<std::uint32_t>(std::stoul(words[1]));
  const test::HaloJob job(ranks, std::stoul(words[2]));

  PendingFile file(words[3]);
  std::size_t file_bytes = 0, largest_write = 0;
  profile::ProfileWriter writer([&](std::string_view bytes) {
    file.write(bytes);
    file_bytes += bytes.size();
    largest_write = std::max(largest_write, bytes.size());
  });
  const test::StepCost gathering = test::simulate_ranks(ranks, [&](test::SimulatedRank& self) {
    std::string own = profile::pack(job.own_tables(self.rank));
    self.begin_measuring();
    merge::gather_ranks(self, std::move(own), [&](const auto& rank) { writer.add(rank); });
  });
  const test::StepCost reducing = test::simulate_ranks(ranks, [&](test::SimulatedRank& self) {
    profile::Tables part = job.shared_tables(self.rank);
    self.begin_measuring();
    if (auto whole = merge::reduce(self, std::move(part))) {
      whole->add(job.symbols());
      writer.finish(*whole);
    }
  });
  file.commit();
  std::printf(
      "{\"slow_rank\": %u, \"file_bytes\": %zu, \"largest_write\": %zu, \"gather_s\": %g, "
      "\"gather_bytes\": %ld, \"reduce_s\": %g, \"reduce_bytes\": %ld}\n",
      job.slow_rank(), file_bytes, largest_write, gathering.projected_s, gathering.most_bytes,
      reducing.projected_s, reducing.most_bytes);
}
