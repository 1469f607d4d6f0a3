#pragma once

#include <string_view>

#include "aggregator/record/id_table.h"
#include "aggregator/record/per_thread.h"
#include "probes/blocking/blocking_visit.h"
#include "probes/io/files.h"
#include "support/interpose.h"

namespace waitscope::probes::io {

inline constinit Relaxed<bool> is_on;

enum class Direction { kRead, kWrite };

// A function of libc, and where the program called it.
struct Site {
  const record::Region& region;
  record::CallPoint point;
};

// One thread's calls from one node on one file.
struct FileUse {
  record::Node* node;
  const File* file;
  CallTotals timed;
  record::Cell buffered_calls;
  record::Cell bytes_read;
  record::Cell bytes_written;

  [[gnu::always_inline]] void add_bytes(Direction direction, std::uint64_t bytes) {
    (direction == Direction::kRead ? bytes_read : bytes_written).add(bytes);
    (direction == Direction::kRead ? node->bytes_received : node->bytes_sent).add(bytes);
  }
};

struct FileUses {
  // The node is null in those of MPI, OpenMP and signal handlers, which are not recorded.
  record::IdTable<FileUse> table;
};

constexpr Id key_of(const record::Node& node, const File& file, const void* address) {
  return (node.id ^ file.id) + __builtin_bit_cast(std::uintptr_t, address);
}

FileUse* add_use(record::Thread& thread, record::Node& node, const File& file, const void* address);

[[gnu::always_inline]] inline record::Thread* recording_thread() {
  return is_on.get() ? thread_outside_libraries() : nullptr;
}

// Null if the call is not to be recorded.
[[gnu::always_inline]] inline FileUse* find_use(record::Thread& thread, record::Node& node,
                                                const File& file, const void* address) {
  const FileUses* uses = record::PerThread<FileUses>::existing();
  FileUse* use = uses == nullptr ? nullptr : uses->table.find(key_of(node, file, address));
  if (use == nullptr) [[unlikely]] {
    use = add_use(thread, node, file, address);
  }
  return use != nullptr && use->node != nullptr ? use : nullptr;
}

// Times a call for as long as it lives.
class TimedCall {
 public:
  TimedCall(const Site& site, int descriptor);
  TimedCall(const Site& site, const File& file);

  bool is_recorded() const { return use_ != nullptr; }
  void moved(Direction direction, std::int64_t bytes) {
    if (use_ != nullptr && bytes > 0) count(*use_, direction, bytes);
  }
  // The call belongs to this descriptor's file after all, as one that has just opened it does.
  void concerns(int descriptor);
  // The bytes of a copy between two descriptors; the call is the destination's.
  void copied_from(int descriptor, std::int64_t bytes);

 private:
  void begin(record::Thread& thread, const Site& site, const File& file);
  FileUse* use_for(int descriptor) const;
  static void count(FileUse& use, Direction direction, std::uint64_t bytes);

  FileUse* use_ = nullptr;
  const void* address_;
  BlockingVisit visit_;
};

// The name that the programmer wrote, without what libc's headers add to it.
constexpr std::string_view plain_name(std::string_view name) {
  for (const std::string_view prefix : {"__isoc99_", "__isoc23_", "__", "_IO_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  for (const std::string_view suffix : {"_chk", "_2", "_unlocked", "64"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return name;
}

}  // namespace waitscope::probes::io

// Declares `site`, in the function that the program calls.
#define WAITSCOPE_IO_SITE(name)                                                       \
  static constexpr record::Region kRegion{record::RegionKind::kIo, plain_name(name)}; \
  const Site site { kRegion, WAITSCOPE_CALL_POINT() }

// Defines `name` as recorder(site, a function that makes the call, ...).
#define WAITSCOPE_IO(Result, name, parameters, arguments, recorder, ...)              \
  WAITSCOPE_INTERPOSE(Result, name, parameters) {                                     \
    WAITSCOPE_IO_SITE(#name);                                                         \
    const auto next = WAITSCOPE_INTERPOSED(name);                                     \
    return recorder(site, [=] { return next arguments; } __VA_OPT__(, ) __VA_ARGS__); \
  }
