#include "aggregator/record/thread.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

#include "aggregator/record/tool_scope.h"

namespace waitscope::record {
namespace {

constinit std::array<EdgeListener, 4> listener_room{};
constinit std::span<const EdgeListener> edge_listeners;
constinit SynchronisationListener synchronisation_listener = nullptr;

}  // namespace

void add_edge_listener(EdgeListener listener) {
  listener_room.at(edge_listeners.size()) = listener;
  edge_listeners = {listener_room.data(), edge_listeners.size() + 1};
}

void set_synchronisation_listener(SynchronisationListener listener) {
  synchronisation_listener = listener;
}

Thread::Thread(std::uint32_t index, Ticks timeline_origin, OpenVisit* open_visits)
    : top_(open_visits),
      inline_limit_(open_visits +
                    (edge_listeners.empty() && !is_tracing ? kMostOpenVisits - 1 : 0)),
      next_bin_(0),
      traced_limit_(open_visits + (edge_listeners.empty() && is_tracing ? kMostOpenVisits - 1 : 0)),
      trace_(index),
      tree_(arena_),
      open_visits_(open_visits),
      index(index),
      timeline_(timeline_origin) {
  if (tree_.is_usable()) open_visits_->node.set(&tree_.root());
  update_watched();
}

void Thread::update_watched() {
  const bool watches_all = !edge_listeners.empty() || visits_too_deep_ > 0;
  watched_.set((watched_.get() & Node::kSynchronises) | Node::kRoot |
               (watches_all ? Node::kAny : 0) | (is_tracing ? Node::kTraced : 0));
}

void Thread::begin_life(ThreadRole new_role) {
  const Ticks now = clock::now();
  close_bins(now);
  clockid_t cpu_clock{};
  pthread_getcpuclockid(pthread_self(), &cpu_clock);
  cpu_clock_.set(cpu_clock);
  role.set(new_role);
  system_id.set(gettid());
  if (lives.get() == 0) begin.set(now);
  lives.add(1);
  open_visits_->start.set(now);
  is_alive.publish(true);
}

void Thread::end_life() {
  const Ticks now = clock::now();
  const Relaxed<Ticks>* deferred = deferred_end_.get();
  const Ticks regions_end = deferred != nullptr && deferred->get() != 0 ? deferred->get() : now;
  while (depth() > 0) leave(regions_end);
  deferred_end_.set(nullptr);
  close_bins(now);
  const std::uint64_t all_cpu_ns = cpu_ns();
  end.set(now);
  is_alive.publish(false);
  earlier_cpu_ns_.set(all_cpu_ns);
  tree_.root().ticks.add(clock::elapsed(open_visits_->start.get(), now));
  tree_.root().visits.add(1);
}

void Thread::enter_slowly(Node& node, Ticks now) {
  if (top_.get() >= traced_limit_ || !trace_.try_enter(node.trace_code, now)) [[unlikely]] {
    return enter_rarely(node, now);
  }
  push(node, now);
}

void Thread::leave_slowly(Ticks now, std::uint64_t visits) {
  const Visit visit = innermost_until(now);
  if (now >= next_bin_ || (visit.node->traits & watched_.get()) != Node::kTraced ||
      clock::needs_slow_read.get() || !trace_.try_leave(visits, visit.end)) [[unlikely]] {
    return leave_rarely(now, visits);
  }
  pop(visit, visits);
}

[[gnu::noinline]] void Thread::enter_rarely(Node& node, Ticks now) {
  if (depth() == kMostOpenVisits - 1) {
    // The visit is counted, and its time stays with the region around it.
    if (!clock::paused()) node.visits.add(1);
    ++visits_too_deep_;
    nested_too_deeply.set(true);
    return update_watched();
  }
  {
    const ToolScope scope;
    for (const EdgeListener& listener : edge_listeners) listener.entering(*this, node, now);
  }
  if (is_tracing) trace_.enter(node.trace_code, now);
  push(node, now);
}

[[gnu::noinline]] void Thread::leave_rarely(Ticks now, std::uint64_t visits) {
  if (visits_too_deep_ > 0) {
    --visits_too_deep_;
    return update_watched();
  }
  if (depth() == 0) return;
  const Visit visit = innermost_until(now);
  if (now >= next_bin_) close_bins(now);
  const bool is_watched = (visit.node->traits & watched_.get() & Node::kSynchronises) != 0;
  if (is_watched || !edge_listeners.empty()) {
    const ToolScope scope;
    for (const EdgeListener& listener : edge_listeners) listener.leaving(*this, visit);
    if (is_watched) watched_.set(watched_.get() & ~Node::kSynchronises);
    if (is_watched && synchronisation_listener != nullptr) synchronisation_listener(*this, visit);
  }
  if (visit.duration() == 0 && clock::paused()) visits = 0;
  pop(visit, visits);
  if (!is_tracing) return;
  const bool lay_in_pause = visit.duration() == 0 && visits == 0;
  if (!lay_in_pause || !trace_.forget_entry(visit.node->trace_code, visit.start)) {
    trace_.leave(visits, visit.end);
  }
}

// No visit has ended since the last boundary, so the open ones tell the whole story since then.
void Thread::close_bins(Ticks now) {
  const ActivityTicks closed = closed_totals();
  const auto visit_at = [&](std::size_t i) {
    return Visit{open_visits_[i].node.get(), open_visits_[i].start.get(), now};
  };
  timeline_.advance(now, [&](Ticks instant) {
    return totals_at(*this, closed, is_alive.get() ? depth() + 1 : 0, visit_at, instant);
  });
  next_bin_ = timeline_.next_boundary();
}

profile::Activity Thread::activity_in(const Node& node) const {
  const bool is_idle = node.kind == RegionKind::kThread && role.get() == ThreadRole::kOpenMpWorker;
  return is_idle ? profile::Activity::kIdle : activity_of(node.kind);
}

ActivityTicks Thread::closed_totals() const {
  ActivityTicks totals{};
  tree_.nodes().for_each([&](const Node& node) {
    totals[static_cast<std::size_t>(activity_in(node))] +=
        static_cast<std::int64_t>(node.ticks.get() - node.nested_ticks.get());
  });
  return totals;
}

std::size_t Thread::read_open_visits(Ticks now, std::span<Visit> room) const {
  if (!is_alive.acquire()) return 0;
  const Relaxed<Ticks>* deferred = deferred_end_.acquire();
  const Ticks deferred_end = deferred == nullptr ? 0 : deferred->get();
  const std::size_t count = std::min(open_visit_count(), room.size());
  for (std::size_t i = 0; i < count; ++i) {
    const Ticks end = i > 0 && deferred_end != 0 ? std::min(deferred_end, now) : now;
    room[i] = {open_visits_[i].node.acquire(), std::min(open_visits_[i].start.get(), end), end};
  }
  return count;
}

std::uint64_t Thread::cpu_ns() const {
  timespec time{};
  if (is_alive.acquire()) clock_gettime(cpu_clock_.get(), &time);
  return earlier_cpu_ns_.get() + time.tv_sec * std::uint64_t{1'000'000'000} + time.tv_nsec;
}

}  // namespace waitscope::record
