#pragma once

#include "aggregator/profile/tables.h"

// The notices and settings that sources have given through runtime.h.
namespace waitscope::runtime {

void add_remarks(profile::Tables& shared, std::uint32_t rank);

// Prints each warning among `shared` that this process has not printed before.
void print_warnings(const profile::Tables& shared);
void print_own_warnings();

}  // namespace waitscope::runtime
