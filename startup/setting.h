#pragma once

#include <cstdlib>
#include <string>

#include "support/words.h"

namespace waitscope::startup {

// A variable's value, trimmed and in lower case; empty if it is not set.
inline std::string setting(const char* variable) {
  const char* value = std::getenv(variable);
  return lower_case(trimmed(value == nullptr ? "" : value));
}

}  // namespace waitscope::startup
