#include "aggregator/trace/otf2/openmp_records.h"

namespace waitscope::trace::otf2 {

const OpenMpRecords::Running& OpenMpRecords::current() {
  if (!running_.empty()) return running_.back();
  if (!initial_) initial_ = Running{{definitions_.team({&writer_.thread, 1}), 0, 0}};
  return *initial_;
}

void OpenMpRecords::write_task(decltype(&OTF2_EvtWriter_ThreadTaskCreate) record,
                               const Task& task) {
  writer_.write(record, task.team, task.creator, task.generation);
}

void OpenMpRecords::begin_team(std::span<const std::uint32_t> threads, bool is_forker) {
  const OTF2_CommRef team = definitions_.team(threads);
  const auto number =
      static_cast<std::uint32_t>(std::ranges::find(threads, writer_.thread) - threads.begin());
  if (is_forker) writer_.write(OTF2_EvtWriter_ThreadFork, OTF2_PARADIGM_OPENMP, threads.size());
  writer_.write(OTF2_EvtWriter_ThreadTeamBegin, team);
  running_.push_back({{team, number, 0}, number, is_forker});
}

void OpenMpRecords::end_team() {
  writer_.write(OTF2_EvtWriter_ThreadTeamEnd, running_.back().task.team);
  if (running_.back().is_forker) writer_.write(OTF2_EvtWriter_ThreadJoin, OTF2_PARADIGM_OPENMP);
  running_.pop_back();
}

Task OpenMpRecords::new_task() {
  generation_ = std::max(generation_ + 1, 1U);
  const Task task{current().task.team, current().number, generation_};
  write_task(OTF2_EvtWriter_ThreadTaskCreate, task);
  return task;
}

void OpenMpRecords::create_task(std::uint64_t address) {
  objects_.tasks[address] = {new_task(), false};
}

// A task may be resumed on one thread before it is seen to be put aside on another.
void OpenMpRecords::begin_task(std::uint64_t address, bool is_first_piece) {
  auto [known, is_new] = objects_.tasks.try_emplace(address);
  auto& [task, has_started] = known->second;
  if (is_new || (has_started && is_first_piece)) task = new_task();
  has_started = true;
  write_task(OTF2_EvtWriter_ThreadTaskSwitch, task);
  running_.push_back({task, current().number});
}

void OpenMpRecords::end_task(bool is_last_piece) {
  if (is_last_piece) write_task(OTF2_EvtWriter_ThreadTaskComplete, running_.back().task);
  running_.pop_back();
  write_task(OTF2_EvtWriter_ThreadTaskSwitch, current().task);
}

void OpenMpRecords::add_lock(const notes::Lock& note) {
  const auto count = static_cast<std::uint32_t>(objects_.locks.size());
  OpenMpObjects::Lock& lock =
      objects_.locks.try_emplace(note.lock, OpenMpObjects::Lock{count}).first->second;
  if (note.is_release == 0) {
    held_locks_[note.lock] = ++lock.acquisitions;
    writer_.write(OTF2_EvtWriter_ThreadAcquireLock, OTF2_PARADIGM_OPENMP, lock.ref,
                  lock.acquisitions);
  } else if (const auto held = held_locks_.extract(note.lock)) {
    writer_.write(OTF2_EvtWriter_ThreadReleaseLock, OTF2_PARADIGM_OPENMP, lock.ref, held.mapped());
  }
}

}  // namespace waitscope::trace::otf2
