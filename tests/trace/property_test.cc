#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <random>
#include <span>

#include "aggregator/profile/trace_rows.h"
#include "support/file.h"
#include "tests/harness/shell.h"
#include "tests/trace/replayed.h"

namespace waitscope::test {
namespace {

using enum TraceMaker::Completion::Kind;

constexpr std::uint32_t kThreads = 3;

// Makes up a run one step at a time, and works out its figures in the plainest way: every thread
// carries its whole path, and copies that of whoever it has waited for.
class RandomRun {
 public:
  // Each rank's clock is ahead by up to `skew`.
  RandomRun(unsigned seed, std::uint32_t ranks, int steps, Time skew = 0)
      : random_(seed), maker_(scratch_directory(), ranks, kThreads) {
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
      ranks_.push_back({rank, 0, below(skew + 1)});
      out(ranks_.back()).init(ranks_.back().offset);
    }
    for (int step = 0; step < steps; ++step) {
      std::vector<Actor*> some;
      some.reserve(ranks);
      for (Actor& rank : ranks_) some.push_back(&rank);
      std::ranges::shuffle(some, random_);
      some.resize(2 + below(ranks - 1));
      for (Actor* rank : some) work(*rank);
      const Time kind = below(5);
      if (kind < 2) message(*some[0], *some[1], kind == 0);
      if (kind == 2) exchange(some);
      if (kind == 3) allreduce(some);
      if (kind == 4) parallel(*some[0]);
    }
    for (Actor& rank : ranks_) work(rank);
    for (Actor& rank : ranks_) out(rank).finalize(rank.clock());
    const Actor& last = *std::ranges::max_element(ranks_, {}, &Actor::now);
    span = last.now;
    path = last.path;
    anchor = maker_.finish();
  }

  std::string anchor;
  Time span = 0;
  Amounts waits, path;

 private:
  struct Actor {
    std::uint32_t rank = 0;
    std::uint32_t thread = 0;
    Time offset = 0;
    Time now = 0;
    Amounts path;

    Time clock() const { return now + offset; }
    std::string in(const std::string& region) const {
      return std::to_string(rank) + "." + std::to_string(thread) + " " + region;
    }
  };

  Time below(Time limit) { return random_() % limit; }
  // So varied that no two threads do anything at the same time.
  Time a_while() { return 1 + below(1'000'000'000); }
  TraceMaker::Thread& out(const Actor& actor) { return maker_.at(actor.rank, actor.thread); }

  void spend(Actor& actor, const std::string& region, Time ns) {
    actor.path[actor.in(region)] += ns;
    actor.now += ns;
  }

  void work(Actor& actor) {
    const std::string region = "work" + std::to_string(below(4));
    out(actor).enter(actor.clock(), region);
    spend(actor, region, a_while());
    out(actor).leave(actor.clock());
  }

  // Gives the call's beginning. It ends `latency` after both have come, or by default a while.
  Time await(Actor& actor, const Actor& other, const std::string& call, const char* pattern,
             Time latency = 0) {
    const Time begin = actor.clock();
    if (other.now > actor.now) {
      waits[actor.in(call) + " " + pattern + " " + std::to_string(other.rank)] +=
          other.now - actor.now;
      actor.now = other.now;
      actor.path = other.path;
    }
    spend(actor, call, latency != 0 ? latency : a_while() / 100 + 1);
    return begin;
  }

  void message(Actor& sender, Actor& receiver, bool is_synchronous) {
    const auto tag = static_cast<std::uint32_t>(below(3));
    const Actor sending = sender, receiving = receiver;
    if (is_synchronous) await(sender, receiving, "MPI_Send", "late_receiver");
    out(sender).send(sending.clock(), sender.clock(), {receiver.rank, tag});
    await(receiver, sending, "MPI_Recv", "late_sender");
    out(receiver).receive(receiving.clock(), receiver.clock(), {sender.rank, tag});
  }

  // The first posts a receive for each of the others, works, and completes them in another order.
  void exchange(const std::vector<Actor*>& ranks) {
    Actor& receiver = *ranks[0];
    std::vector<TraceMaker::Completion> completions;
    Actor last;
    for (Actor* sender : std::span(ranks).subspan(1)) {
      out(receiver).post_receive(receiver.clock(), sender->rank + 1);
      out(*sender).send(sender->clock(), sender->clock(), {receiver.rank});
      completions.push_back({kReceive, sender->rank + 1, {sender->rank}});
      if (sender->now > last.now) last = *sender;
    }
    work(receiver);
    std::ranges::shuffle(completions, random_);
    const Time begin = await(receiver, last, "MPI_Waitall", "late_sender");
    out(receiver).wait(begin, receiver.clock(), completions);
  }

  void allreduce(const std::vector<Actor*>& ranks) {
    std::vector<std::uint64_t> members;
    members.reserve(ranks.size());
    for (const Actor* member : ranks) members.push_back(member->rank);
    std::ranges::sort(members);
    const auto [known, is_new] = communicators_.try_emplace(members);
    if (is_new) known->second = maker_.communicator(members);
    const Actor last = **std::ranges::max_element(ranks, {}, &Actor::now);
    for (Actor* member : ranks) {
      const Time begin = await(*member, last, "MPI_Allreduce", "all_to_all");
      out(*member).collective(begin, member->clock(), OTF2_COLLECTIVE_OP_ALLREDUCE, known->second);
    }
  }

  void parallel(Actor& primary) {
    std::vector<Actor> team(kThreads, primary);
    for (std::uint32_t i = 0; i < kThreads; ++i) {
      team[i].thread = i;
      out(team[i]).begin_team(team[i].clock());
    }
    for (Time barriers = 1 + below(3); barriers-- > 0;) {
      for (Actor& thread : team) work(thread);
      const Actor last = *std::ranges::max_element(team, {}, &Actor::now);
      const Time release = a_while() / 100 + 1;
      for (Actor& thread : team) {
        const Time begin = await(thread, last, "omp barrier", "barrier", release);
        if (barriers > 0) out(thread).visit(begin, thread.clock(), "omp barrier");
        if (barriers == 0) out(thread).end_team(begin, thread.clock());
      }
    }
    primary = team[0];
  }

  std::mt19937_64 random_;
  TraceMaker maker_;
  std::vector<Actor> ranks_;
  std::map<std::vector<std::uint64_t>, OTF2_CommRef> communicators_;
};

Time sum_of(const Amounts& amounts) {
  Time sum = 0;
  for (const auto& [key, ns] : amounts) sum += ns;
  return sum;
}

BOOST_AUTO_TEST_CASE(random_runs_agree_with_the_reference) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    // The long ones fill several batches, and make the store of paths compact itself.
    const RandomRun run(seed, 2 + seed % 6, seed < 3 ? 6000 : 60);
    const Replayed replayed(run.anchor);
    BOOST_TEST(replayed.result.problem == "");
    BOOST_TEST(text_of(replayed.waits) == text_of(run.waits));
    BOOST_TEST(text_of(replayed.path) == text_of(run.path));
    BOOST_TEST(sum_of(replayed.path) == run.span);
    Time end = 0;
    const auto segments = replayed.result.shared.rows<profile::CriticalSegmentRow>();
    BOOST_TEST(std::ranges::all_of(segments, [&](const auto& segment) {
      return segment.from_ns == std::exchange(end, segment.to_ns);
    }));
    BOOST_TEST(end == run.span);
  }
}

BOOST_AUTO_TEST_CASE(corrected_clocks_put_no_effect_before_its_cause) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    const RandomRun run(seed, 3 + seed % 4, 200, 300'000'000);
    BOOST_TEST(Replayed(run.anchor).result.saw_skew);
    const Replayed mended(run.anchor, trace::clock_corrections(trace::Archive(run.anchor)));
    BOOST_TEST(mended.result.problem == "");
    BOOST_TEST(!mended.result.saw_skew);
    BOOST_TEST(static_cast<double>(sum_of(mended.waits)) == static_cast<double>(sum_of(run.waits)),
               boost::test_tools::tolerance(0.05));
  }
}

BOOST_AUTO_TEST_CASE(more_ranks_than_open_files_are_all_read) {
  const Replayed ring(write_ring(scratch_directory(), 300, 1, 150, true));
  BOOST_TEST(ring.result.problem == "");
  BOOST_TEST(ring.result.shared.only_row<profile::ReplayRow>().messages == 300 * 151);
  BOOST_TEST(sum_of(ring.path) == 150 * 10'000 + 2);
  // Too many ranks come last for each pair to be kept, but all waiting has its cause.
  BOOST_TEST(ring.waits.contains("0.0 MPI_Allreduce all_to_all ?"));
  Time caused_ns = 0;
  for (const profile::Tables& rank : ring.result.ranks) {
    for (const auto& row : rank.rows<profile::CausedWaitRow>()) caused_ns += row.wait_ns;
  }
  BOOST_TEST(caused_ns == sum_of(ring.waits));
}

BOOST_AUTO_TEST_CASE(changed_bytes_give_figures_or_a_message) {
  const std::string directory = scratch_directory();
  const std::string anchor = write_ring(directory, 2, 2, 10);
  std::mt19937 random(1);
  int refusals = 0;
  for (int round = 0; round < 200; ++round) {
    const std::string path = directory + (round % 4 == 0 ? "/traces.def" : "/traces/0.evt");
    const std::string whole = read_file(path);
    std::string damaged = whole;
    for (int i = 0; i <= round % 3; ++i) {
      damaged[random() % damaged.size()] =
          static_cast<char>(random() % 2 ? random() : random() % 4);
    }
    write_file(path, damaged);
    try {
      refusals += !Replayed(anchor).result.problem.empty();
    } catch (const trace::TraceError&) {
      ++refusals;
    }
    write_file(path, whole);
  }
  BOOST_TEST(refusals > 50);
}

// Of a new process and its helpers.
long peak_kilobytes(auto step) {
  const pid_t child = fork();
  if (child == 0) _exit(step() ? 0 : 1);
  int status = 1;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  BOOST_TEST(status == 0);
  return usage.ru_maxrss;
}

BOOST_AUTO_TEST_CASE(memory_does_not_grow_with_the_length) {
  const auto peak_for = [](std::uint64_t steps) {
    const std::string directory = scratch_directory();
    peak_kilobytes([&] { return !write_ring(directory, 3, 2, steps, true).empty(); });
    return peak_kilobytes([&] {
      return trace::replay(trace::Archive(directory + "/traces.otf2"), {}).problem.empty();
    });
  };
  // Half a byte for each further event would show.
  const long brief = peak_for(5000);
  BOOST_TEST(peak_for(50'000) < brief + 2000);
}

}  // namespace
}  // namespace waitscope::test
