#pragma once

#include <array>
#include <cstdint>

#include "aggregator/profile/definition_rows.h"

namespace waitscope::record {

using profile::ModuleRole;

// A program or library as it was loaded. It outlives dlclose.
struct Module {
  Id id;  // From the build id, or else the path, so the same on every rank.
  ModuleRole role;
  std::uintptr_t load_bias;  // An address less this is the address in the file.
  const char* path;
  std::array<char, 65> build_id;
};

// Null for code in no module. Takes no lock; safe in a signal handler.
const Module* find_module(std::uintptr_t address);

constexpr bool is_runtime(ModuleRole role) {
  return role == ModuleRole::kMpi || role == ModuleRole::kOpenMp || role == ModuleRole::kTool;
}

}  // namespace waitscope::record
