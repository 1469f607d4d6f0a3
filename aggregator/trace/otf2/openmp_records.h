#pragma once

#include <unordered_map>

#include "aggregator/trace/otf2/event_writer.h"
#include "aggregator/trace/otf2/local_definitions.h"

namespace waitscope::trace::otf2 {

struct Task {
  OTF2_CommRef team;
  std::uint32_t creator;     // Its number in the team.
  std::uint32_t generation;  // 0 for an implicit task.
};

// What a rank's threads share. They come here in the order of time.
struct OpenMpObjects {
  struct KnownTask {
    Task task;
    bool has_started;
  };
  struct Lock {
    std::uint32_t ref;
    std::uint32_t acquisitions = 0;
  };

  std::unordered_map<std::uint64_t, KnownTask> tasks;  // The latest at each address.
  std::unordered_map<std::uint64_t, Lock> locks;
};

// One thread's records of teams, tasks and locks, at the writer's current instant.
class OpenMpRecords {
 public:
  OpenMpRecords(EventWriter& writer, LocalDefinitions& definitions, OpenMpObjects& objects)
      : writer_(writer), definitions_(definitions), objects_(objects) {}

  void begin_team(std::span<const std::uint32_t> threads, bool is_forker);
  void end_team();

  void create_task(std::uint64_t address);
  void begin_task(std::uint64_t address, bool is_first_piece);
  void end_task(bool is_last_piece);

  void add_lock(const notes::Lock& lock);

 private:
  // A team's implicit task, or an explicit one.
  struct Running {
    Task task;
    std::uint32_t number;  // This thread's, in the task's team.
    bool is_forker;
  };

  const Running& current();
  Task new_task();
  void write_task(decltype(&OTF2_EvtWriter_ThreadTaskCreate) record, const Task& task);

  EventWriter& writer_;
  LocalDefinitions& definitions_;
  OpenMpObjects& objects_;
  std::vector<Running> running_;
  std::optional<Running> initial_;
  std::uint32_t generation_ = 0;
  std::unordered_map<std::uint64_t, std::uint32_t> held_locks_;  // With the acquisition's number.
};

}  // namespace waitscope::trace::otf2
