#include "aggregator/trace/otf2/rank_events.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <queue>

#include "aggregator/profile/packing.h"
#include "aggregator/trace/otf2/thread_events.h"
#include "support/contain.h"

namespace waitscope::trace::otf2 {
namespace {

using Stop = ThreadEvents::Stop;

// A team's threads enter it at its fork, or when they are made. One whose entry lay in a pause or
// was lost never comes.
constexpr Ticks kLongestWaitForTeam = Ticks{1} << 31;

// Takes turns among the threads so that their events are written in the order of time, which tells
// who is in a team, which task is at an address, and in which order a lock was held.
class Interleaving {
 public:
  void add(ThreadEvents& thread) { ready_.push({0, &thread}); }

  void run() {
    while (!ready_.empty() || !forming_.empty()) {
      if (!forming_.empty() &&
          (ready_.empty() ||
           ready_.top().time > forming_.begin()->first.first + kLongestWaitForTeam)) {
        release(forming_.begin());
        continue;
      }
      ThreadEvents& thread = *ready_.top().thread;
      ready_.pop();
      const Stop stop = thread.write_until(ready_.empty() ? ~Ticks{0} : ready_.top().time);
      if (stop.why == Stop::kTime) ready_.push({stop.time, &thread});
      if (stop.why == Stop::kTeam) arrive(thread, stop);
    }
  }

 private:
  struct Turn {
    Ticks time;
    ThreadEvents* thread;

    bool operator<(const Turn& other) const { return time > other.time; }
  };

  struct Member {
    std::uint32_t number;
    Turn turn;
  };

  using Forming = std::map<std::pair<Ticks, std::uintptr_t>, std::vector<Member>>;

  void arrive(ThreadEvents& thread, const Stop& stop) {
    const auto team = forming_.try_emplace({stop.team.fork, stop.team.address}).first;
    team->second.push_back({stop.team.number, {stop.time, &thread}});
    if (team->second.size() >= stop.team.size) release(team);
  }

  void release(Forming::iterator team) {
    std::vector<Member>& members = team->second;
    std::ranges::sort(members, {}, &Member::number);
    threads_.clear();
    for (const Member& member : members) threads_.push_back(member.turn.thread->thread());
    for (const Member& member : members) {
      member.turn.thread->join_team(threads_, member.number == 0);
      ready_.push(member.turn);
    }
    forming_.erase(team);
  }

  std::priority_queue<Turn> ready_;
  Forming forming_;
  std::vector<std::uint32_t> threads_;
};

void write_events(const profile::Tables& handover, NoteStreams& streams, std::int64_t most_words) {
  const auto row = handover.only_row<HandoverRow>();
  const ClockLine line{row.origin, row.origin_ns, row.slope_bits};
  const std::vector<Pause> pauses = read_pauses(streams.by_number[notes::kPauseStream]);
  const std::vector<StreamRow> stream_rows = handover.rows<StreamRow>();
  ScratchArchive archive(row.directory, std::to_string(row.rank));
  check(OTF2_Archive_OpenEvtFiles(archive.get()));

  RankState rank{.words_left = most_words};
  std::map<std::uint32_t, ThreadEvents> threads;
  Interleaving interleaving;
  for (const StreamRow& stream : stream_rows) {
    EventWriter writer(archive.get(), row.rank, stream.thread, line, pauses);
    interleaving.add(
        threads
            .try_emplace(stream.thread, std::move(writer), streams.by_number[stream.thread], rank)
            .first->second);
  }
  for (const NodeCodeRow& node : handover.rows<NodeCodeRow>())
    threads.at(node.thread).add_node(node);
  interleaving.run();

  PartRow part{line.id()};
  std::vector<LocationRow> locations;
  for (const StreamRow& stream : stream_rows) {
    const bool is_cut = stream.is_cut || rank.words_left <= 0;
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
  for (auto words = static_cast<std::int64_t>(streams.words) + 1; words > 0; words /= 3) {
    if (succeeds([&] { write_events(handover, streams, words); })) return;
  }
  throw std::runtime_error("cannot write the trace");
}

}  // namespace waitscope::trace::otf2
