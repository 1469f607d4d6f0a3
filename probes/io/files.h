#pragma once

#include <array>
#include <atomic>

#include "aggregator/profile/io_rows.h"
#include "aggregator/record/thread.h"

// Which file each descriptor stands for. The kernel is asked on first use, so it does not matter
// who opened it.
namespace waitscope::probes::io {

// Lives for ever and never changes.
struct File {
  Id id;
  const char* path;
  profile::FileKind kind;
};

constexpr File describe_file(const char* path, profile::FileKind kind) {
  return {id_of(path), path, kind};
}

inline constexpr File kOtherFiles = describe_file("(other files)", profile::FileKind::kManyFiles);
inline constexpr File kNotOpen = describe_file("(not opened)", profile::FileKind::kSystem);
inline constexpr File kAllStreams = describe_file("(all streams)", profile::FileKind::kManyFiles);

inline constinit std::array<std::atomic<const File*>, 1 << 16> files_by_descriptor{};

const File& look_up_file(record::Thread& thread, int descriptor);

[[gnu::always_inline]] inline const File& file_of(record::Thread& thread, int descriptor) {
  const auto index = static_cast<unsigned>(descriptor);
  const File* known = index < files_by_descriptor.size()
                          ? files_by_descriptor[index].load(std::memory_order_acquire)
                          : nullptr;
  return known != nullptr ? *known : look_up_file(thread, descriptor);
}

// Whoever closes or replaces descriptors calls this, recorded or not.
void forget_descriptors(unsigned first, unsigned last);
inline void forget_descriptor(int descriptor) { forget_descriptors(descriptor, descriptor); }

void start_files();
bool folded_file_names();

}  // namespace waitscope::probes::io
