#include "reports/trace/replay/replayer.h"

#include "support/progress.h"

namespace waitscope::trace {
namespace {

using enum EventType;

// How long a rank is put off: until all others are, or briefly where a pause may have swallowed
// what it needs.
constexpr std::uint64_t kPatienceNs = std::uint64_t{1} << 63;
constexpr std::uint64_t kPatienceAfterPauseNs = 1'000'000;
constexpr int kLongestTurn = 1 << 12;

// At one instant, causes come first, then the ends of waits, and then threads that join a team.
std::uint64_t key_in_rank(const Event& event, const Ledger& ledger) {
  const bool ends_wait = event.type == kTaskSwitch ||
                         (event.type == kLeave && synchronises(ledger.kind_of(event.subject)));
  return event.time << 2 | (event.type == kTeamBegin ? 2 : ends_wait ? 1 : 0);
}

}  // namespace

Replayer::Replayer(const Archive& archive, const ReplayOptions& options)
    : stage_(archive, options),
      threads_(stage_, options.account_ns),
      is_put_off_(stage_.ranks.size()) {
  for (const Process& process : stage_.definitions.ranks)
    thread_agendas_.emplace_back(process.locations);
}

inline void Replayer::schedule(std::uint32_t rank, std::uint32_t thread) {
  const std::uint32_t location = stage_.definitions.ranks[rank].first_location + thread;
  const Event* next = stage_.feed.peek(location);
  thread_agendas_[rank].set(thread,
                            next == nullptr ? Agenda::kDone : key_in_rank(*next, stage_.ledger));
  if (next == nullptr && stage_.strands[location].has_begun) threads_.end(stage_.strands[location]);
}

void Replayer::run_rank(std::uint32_t rank) {
  const Agenda& threads = thread_agendas_[rank];
  const std::uint32_t first_location = stage_.definitions.ranks[rank].first_location;
  // One that was woken has the key 0.
  bool gives_up = is_put_off_[rank] && stage_.agenda.first_key() != 0;
  is_put_off_[rank] = false;
  stage_.feed.prefetch(first_location + threads.first());
  MpiCalls& mpi = threads_.mpi();
  for (int count = 0; !threads.is_empty(); ++count) {
    const std::uint32_t thread = threads.first();
    Strand& strand = stage_.strands[first_location + thread];
    const Event event = *stage_.feed.peek(first_location + thread);
    const bool ends_call = event.type == kLeave && is_mpi(strand.stack.back().kind);
    const std::uint64_t now = event.time + stage_.ranks[rank].shift_ns;
    if ((ends_call && mpi.must_leave_in_turn(strand)) || event.type == kCollectivePost ||
        event.type == kPause || count == kLongestTurn ||
        (event.type == kEnter &&
         mpi.must_enter_in_turn(strand, stage_.ledger.kind_of(event.subject)))) {
      stage_.agenda.set(rank, now);
      if (!gives_up && (stage_.agenda.first() != rank || count == kLongestTurn)) return;
    }
    if (ends_call && !mpi.is_ready(strand, std::exchange(gives_up, false))) {
      is_put_off_[rank] = true;
      return stage_.agenda.set(rank,
                               now + (stage_.saw_pause ? kPatienceAfterPauseNs : kPatienceNs));
    }
    threads_.apply(strand, event);
    stage_.feed.advance(first_location + thread);
    schedule(rank, thread);
  }
  threads_.end_process(rank);
  stage_.agenda.set(rank, Agenda::kDone);
}

void Replayer::run(const char* activity) {
  Progress progress(activity, stage_.definitions.events);
  for (std::uint32_t rank = 0; rank < stage_.ranks.size(); ++rank) {
    threads_.begin_process(rank);
    for (std::uint32_t i = 0; i < stage_.definitions.ranks[rank].locations; ++i) schedule(rank, i);
    stage_.agenda.set(rank, 0);
  }
  while (!stage_.agenda.is_empty()) {
    run_rank(stage_.agenda.first());
    progress.reach(stage_.feed.records());
  }
}

ReplayResult Replayer::result() {
  ReplayResult result{.problem = stage_.problem, .saw_skew = !stage_.shifts.empty()};
  if (stage_.definitions.properties.contains(kCutProperty)) {
    result.problem = "it ends before the run did";
  }
  const Mark& end = threads_.last_end();
  stage_.ledger.write(stage_.paths.summary_of(end.path), end.time, result);
  stage_.totals.events = stage_.feed.records();
  result.shared.add(std::vector{stage_.totals});
  return result;
}

ReplayResult replay(const Archive& archive, const ReplayOptions& options) {
  Replayer replayer(archive, options);
  replayer.run("Reading the trace");
  return replayer.result();
}

}  // namespace waitscope::trace
