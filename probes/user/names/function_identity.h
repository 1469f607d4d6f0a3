#pragma once

#include <cstdint>

#include "support/interpose.h"

// The interface of libwaitscope-names.so. The texts live for ever, and are empty where unknown.
struct WaitscopeFunctionIdentity {
  const char* name;
  const char* linkage_name;
  const char* file;
};

// Of the function that begins at `offset` in a loaded file. Any thread may call it.
WAITSCOPE_EXPORT WaitscopeFunctionIdentity
waitscope_identify_function(const char* path, const char* build_id, std::uint64_t offset,
                            const char* const* search_path) noexcept;
