#include "aggregator/trace/otf2/rank_events.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aggregator/profile/packing.h"
#include "aggregator/trace/otf2/interleaving.h"
#include "support/contain.h"

namespace waitscope::trace::otf2 {
namespace {

void write_events(const profile::Tables& handover, NoteStreams& streams, std::uint64_t most_words) {
  const auto row = handover.only_row<HandoverRow>();
  const ClockLine line{row.origin, row.origin_ns, row.slope_bits};
  const std::vector<Pause> pauses = read_pauses(streams.by_number[notes::kPauseStream]);
  const std::vector<StreamRow> stream_rows = handover.rows<StreamRow>();
  ScratchArchive archive(row.directory, std::to_string(row.rank));
  check(OTF2_Archive_OpenEvtFiles(archive.get()));

  RankState rank{.allowance{row.directory, row.ranks, stream_rows.size(), most_words}};
  std::map<std::uint32_t, ThreadEvents> threads;
  Interleaving interleaving;
  for (const StreamRow& stream : stream_rows) {
    EventWriter writer(archive.get(), row.rank, stream.thread, line, pauses);
    interleaving.add(
        threads
            .try_emplace(stream.thread, std::move(writer), streams.by_number[stream.thread], rank)
            .first->second,
        streams.by_number[stream.thread]);
  }
  for (const NodeCodeRow& node : handover.rows<NodeCodeRow>())
    threads.at(node.thread).add_node(node);
  interleaving.run();

  PartRow part{line.id()};
  std::vector<LocationRow> locations;
  for (const StreamRow& stream : stream_rows) {
    const bool is_cut = stream.is_cut || rank.allowance.has_run_out();
    part.is_cut |= is_cut;
    const auto location =
        threads.at(stream.thread).close(is_cut ? std::nullopt : std::optional(stream.end));
    if (location) locations.push_back(*location);
  }
  check(OTF2_Archive_CloseEvtFiles(archive.get()));
  archive.deliver_locations();
  profile::Tables tables = rank.definitions.tables();
  tables.add<PartRow>({part});
  tables.add(locations);
  write_file(trace_folder(row.directory) + "/" + part_name(row.rank), profile::pack(tables));
}

// In a process of its own, since OTF2 does not survive a failed write.
template <typename Step>
bool succeeds(Step step) {
  const pid_t child = fork();
  if (child == 0) _exit(contain("writing the trace", step) ? 0 : 1);
  int status = 1;
  if (child > 0) waitpid(child, &status, 0);
  return status == 0;
}

void allow_a_file_for_each_thread() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

void write_rank_events(const std::string& handover_path) {
  const profile::Tables handover = profile::unpack(read_file(handover_path));
  NoteStreams streams(handover.rows<ChunkFileRow>());
  allow_a_file_for_each_thread();
  for (std::uint64_t words = streams.words + 1; words > 0; words /= 3) {
    if (succeeds([&] { write_events(handover, streams, words); })) return;
  }
  throw std::runtime_error("cannot write the trace");
}

}  // namespace waitscope::trace::otf2
