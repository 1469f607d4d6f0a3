#include "runtime/final_profile.h"

#include "aggregator/merge/tree.h"
#include "aggregator/profile/profile_file.h"
#include "runtime/remarks.h"
#include "support/contain.h"

namespace waitscope::runtime {

namespace {

// The last rank may never come, so snapshots must go on meanwhile.
void await_other_ranks(Run& run, merge::Transport& transport, const profile::Profile* figures) {
  run.unsaved_last_figures = figures;
  run.mutex.unlock();
  merge::barrier(transport);
  run.mutex.lock();
  run.unsaved_last_figures = nullptr;
}

}  // namespace

FinalProfile merge_final_profile(Run& run, merge::Transport& transport) noexcept {
  profile::Profile figures;
  const bool has_figures =
      contain("reading the records", [&] { figures = capture_profile(run, true); });
  await_other_ranks(run, transport, has_figures ? &figures : nullptr);
  std::string own = has_figures ? std::move(figures.ranks.front().bytes) : "";
  auto shared = has_figures ? std::optional(std::move(figures.shared)) : std::nullopt;
  FinalProfile result{.all_arrived_ns = clock::monotonic_ns(), .all_arrived = clock::now()};

  std::optional<profile::ProfileWriter> writer;
  if (transport.rank == 0) {
    contain("opening the profile", [&] {
      result.output = std::make_unique<ProfileOutput>(run.directory);
      writer.emplace([&](std::string_view bytes) { result.output->write(bytes); });
    });
  }
  std::uint32_t ranks_written = 0;
  merge::gather_ranks(transport, std::move(own), [&](const profile::PackedRank& rank) {
    if (writer && contain("writing a rank", [&] { writer->add(rank); })) ++ranks_written;
  });
  shared = merge::reduce(transport, std::move(shared));
  const bool is_whole =
      ranks_written == transport.size && shared && contain("closing the profile", [&] {
        print_warnings(*shared);
        writer->finish(*shared);
        result.output->finish();
      });
  if (!is_whole) result.output.reset();
  result.is_saved =
      !merge::broadcast(transport, is_whole && result.output->is_on_disk() ? "saved" : "").empty();
  return result;
}

}  // namespace waitscope::runtime
