#pragma once

#include "runtime/run.h"

// Choosing and tidying the run directory. The caller holds run.mutex.
namespace waitscope::runtime {

// Takes a directory that holds no other run, unless one is chosen already. Ranks that do not talk
// come to the same one by their launcher's job. On failure it warns and leaves the directory empty.
void choose_directory(Run& run, bool is_shared_by_silent_ranks = false) noexcept;

// Removes what this process has written, so that it can choose again.
void abandon_directory(Run& run) noexcept;

// Once the final profile is in place.
void remove_snapshot(const Run& run) noexcept;

// Of those on the way to the run directory. It needs no lock.
std::string nearest_existing_directory(const Run& run);

// The directory as the user would type it.
std::string shown_directory(const Run& run);

}  // namespace waitscope::runtime
