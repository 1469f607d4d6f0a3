#pragma once

#include <array>
#include <ctime>
#include <span>

#include "aggregator/profile/rank_rows.h"
#include "aggregator/record/call_tree.h"
#include "aggregator/record/timeline.h"
#include "aggregator/record/trace_buffer.h"

namespace waitscope::record {

using profile::ThreadRole;

class Thread;

struct OpenVisit {
  Relaxed<Node*> node;
  Relaxed<Ticks> start;
};

struct Visit {
  Node* node;
  Ticks start;
  Ticks end;

  Ticks duration() const { return end - start; }
};

// Sees every region's edges on its own thread: entering before the node is current, leaving while
// it still is. Listeners take each event off the inline path, so add one only when it is asked for.
struct EdgeListener {
  void (*entering)(Thread&, Node&, Ticks now);
  void (*leaving)(Thread&, const Visit&);
};

using SynchronisationListener = void (*)(Thread&, const Visit&);

// Both only while the tool starts, before any thread has attached.
void add_edge_listener(EdgeListener listener);
void set_synchronisation_listener(SynchronisationListener listener);

// One thread's records. Only that thread changes them, with no lock or atomic read-modify-write.
class Thread {
 public:
  static constexpr std::size_t kMostOpenVisits = 1 << 15;

  Thread(std::uint32_t index, Ticks timeline_origin, OpenVisit* open_visits);

  Node& current() const { return *top_.get()->node.get(); }
  std::size_t depth() const { return top_.get() - open_visits_; }
  // Of the open visit at this depth; the root's is 0.
  Node& open_node(std::size_t depth) const { return *open_visits_[depth].node.get(); }
  CallTree& tree() { return tree_; }
  Arena& arena() { return arena_; }
  TraceBuffer& trace() { return trace_; }

  [[gnu::always_inline]] Node& node_at(const Region& region, CallPoint call) {
    return tree_.at_path(current(), region, call);
  }

  // Instants must not run backwards from one enter or leave to the next; they may lie in the past.
  [[gnu::always_inline]] void enter(Node& node, Ticks now) {
    if (top_.get() >= inline_limit_) [[unlikely]] {
      return enter_slowly(node, now);
    }
    push(node, now);
  }

  // Ends the innermost visit. `visits` is 0 for a piece of one, as when a task is suspended.
  [[gnu::always_inline]] Visit leave(Ticks now, std::uint64_t visits = 1) {
    const Visit visit = innermost_until(now);
    if (now >= next_bin_ || (visit.node->traits & watched_.get()) != 0 ||
        clock::needs_slow_read.get()) [[unlikely]] {
      leave_slowly(visit.end, visits);
    } else {
      pop(visit, visits);
    }
    return visit;
  }

  // Calls the synchronisation listener once, on next leaving a region that synchronises. Safe in
  // this thread's signal handler.
  void watch_next_synchronisation() { watched_.set(watched_.get() | Node::kSynchronises); }

  // For a thread that learns late that its regions have ended, as OpenMP's workers do. While
  // `*end` is not 0, readers take every open visit to have ended then. Null turns this off.
  void set_deferred_end(const Relaxed<Ticks>* end) { deferred_end_.publish(end); }

  void begin_life(ThreadRole new_role);
  void end_life();

  // Any thread may use the rest.
  const CallTree& tree() const { return tree_; }
  // Copies out the open visits, the root's first, ending at `now` or when they are known to have.
  std::size_t read_open_visits(Ticks now, std::span<Visit> room) const;
  std::size_t open_visit_count() const { return top_.acquire() - open_visits_ + 1; }
  profile::Activity activity_in(const Node& node) const;
  // Closed visits' self times by activity.
  ActivityTicks closed_totals() const;
  std::uint64_t cpu_ns() const;
  const Timeline& timeline() const { return timeline_; }

 private:
  template <typename State>
  friend class PerThread;

  struct Extension {
    const void* tag;
    void* state;
    const Extension* next;
  };

  [[gnu::always_inline]] Visit innermost_until(Ticks now) const {
    const Ticks start = top_.get()->start.get();
    return {&current(), start, now > start ? now : start};
  }

  [[gnu::always_inline]] void push(Node& node, Ticks now) {
    OpenVisit* visit = top_.get() + 1;
    visit->node.publish(&node);
    visit->start.set(now);
    top_.publish(visit);
  }

  [[gnu::always_inline]] void pop(const Visit& visit, std::uint64_t visits) {
    OpenVisit* outer = top_.get() - 1;
    top_.publish(outer);
    Node& node = *visit.node;
    const Ticks duration = visit.duration();
    node.ticks.add(duration);
    outer->node.get()->nested_ticks.add(duration);
    node.visits.add(visits);
    if (visits == 0) return;
    node.least_ticks.lower_to(duration);
    node.most_ticks.raise_to(duration);
  }

  void enter_slowly(Node& node, Ticks now);
  void leave_slowly(Ticks now, std::uint64_t visits);
  void enter_rarely(Node& node, Ticks now);
  void leave_rarely(Ticks now, std::uint64_t visits);
  void close_bins(Ticks now);
  void update_watched();

  Relaxed<OpenVisit*> top_;
  const OpenVisit* inline_limit_;
  Ticks next_bin_;
  Relaxed<std::uint8_t> watched_;
  const OpenVisit* traced_limit_;  // Like inline_limit_, where tracing is all there is to do.
  TraceBuffer trace_;
  Arena arena_;
  CallTree tree_;
  OpenVisit* open_visits_;
  std::uint64_t visits_too_deep_ = 0;
  Relaxed<const Relaxed<Ticks>*> deferred_end_;
  Relaxed<const Extension*> extensions_;
  Relaxed<clockid_t> cpu_clock_;
  Relaxed<std::uint64_t> earlier_cpu_ns_;

 public:
  const std::uint32_t index;
  Relaxed<ThreadRole> role;
  Relaxed<std::uint32_t> system_id;
  Relaxed<std::uint64_t> lives;
  Relaxed<bool> is_alive;
  Relaxed<Ticks> begin;
  Relaxed<Ticks> end;
  Relaxed<bool> nested_too_deeply;
  Relaxed<std::uint64_t> startup_cpu_ns;  // Written by the thread that begins the account.

 private:
  Timeline timeline_;
};

// Adds to a thread's closed totals the part of its open visits that lies before `instant`.
// visit_at(i) gives the open visits, the root's first.
template <typename VisitAt>
ActivityTicks totals_at(const Thread& thread, ActivityTicks totals, std::size_t open_count,
                        VisitAt visit_at, Ticks instant) {
  for (std::size_t i = 0; i < open_count; ++i) {
    const Visit visit = visit_at(i);
    const auto part = static_cast<std::int64_t>(
        clock::elapsed(visit.start, visit.end < instant ? visit.end : instant));
    totals[static_cast<std::size_t>(thread.activity_in(*visit.node))] += part;
    if (i > 0) totals[static_cast<std::size_t>(thread.activity_in(*visit_at(i - 1).node))] -= part;
  }
  return totals;
}

// Records one visit for as long as it lives, also when an exception or a cancellation ends it.
class ScopedVisit {
 public:
  [[gnu::always_inline]] ScopedVisit(Thread& thread, Node& node) : thread_(thread) {
    thread.enter(node, clock::now());
  }
  ScopedVisit(const ScopedVisit&) = delete;
  [[gnu::always_inline]] ~ScopedVisit() { thread_.leave(clock::now()); }

 private:
  Thread& thread_;
};

}  // namespace waitscope::record
