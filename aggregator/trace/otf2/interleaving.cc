#include "aggregator/trace/otf2/interleaving.h"

namespace waitscope::trace::otf2 {

using Stop = ThreadEvents::Stop;

void Interleaving::add(ThreadEvents& thread, NoteStream stream) {
  ready_.push({0, &thread});
  // The primary thread is never another's worker.
  if (thread.thread() == 0) return;
  Ticks base = 0;
  Ticks entry = 0;
  for (; const notes::Word* record = stream.peek(); stream.skip()) {
    const std::uint32_t code = notes::code_of(*record);
    if (code >= notes::kFirstNode) entry = base + notes::value_of(*record);
    if (code == notes::kTimeBase) base = NoteStream::note_in<notes::TimeBase>(record).time;
    if (code != notes::kTeam) continue;
    const auto team = NoteStream::note_in<notes::Team>(record);
    if (team.number == 0 || entry <= team.fork) continue;
    with_latecomers_[{team.fork, team.address}].emplace_back(team.number, thread.thread());
  }
}

void Interleaving::run() {
  while (!ready_.empty() || !forming_.empty()) {
    const Ticks fork = forming_.empty() ? ~Ticks{0} : forming_.begin()->first.first;
    if (ready_.empty() || ready_.top().time > fork) {
      release(forming_.begin());
      continue;
    }
    ThreadEvents& thread = *ready_.top().thread;
    ready_.pop();
    const Stop stop = thread.write_until(ready_.empty() ? fork : std::min(fork, ready_.top().time));
    if (stop.why == Stop::kTime) ready_.push({stop.time, &thread});
    if (stop.why == Stop::kTeam) arrive(thread, stop);
  }
}

void Interleaving::arrive(ThreadEvents& thread, const Stop& stop) {
  const TeamKey key{stop.team.fork, stop.team.address};
  if (stop.time > stop.team.fork) return join(thread, with_latecomers_.at(key), stop.time);
  const auto team = forming_.try_emplace(key).first;
  team->second.members.emplace_back(stop.team.number, thread.thread());
  team->second.waiting.push_back(&thread);
  if (team->second.members.size() >= stop.team.size) release(team);
}

void Interleaving::release(std::map<TeamKey, Team>::iterator team) {
  Members* members = &team->second.members;
  if (const auto late = with_latecomers_.find(team->first); late != with_latecomers_.end()) {
    late->second.insert(late->second.end(), members->begin(), members->end());
    members = &late->second;
  }
  for (ThreadEvents* thread : team->second.waiting) join(*thread, *members, team->first.first);
  forming_.erase(team);
}

void Interleaving::join(ThreadEvents& thread, Members& members, Ticks time) {
  if (!std::ranges::is_sorted(members)) std::ranges::sort(members);
  threads_.clear();
  for (const auto& [number, member] : members) threads_.push_back(member);
  thread.join_team(threads_, members.front() == std::pair(0U, thread.thread()));
  ready_.push({time, &thread});
}

}  // namespace waitscope::trace::otf2
