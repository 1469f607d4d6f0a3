#pragma once

#include <exception>

namespace waitscope {

void log_contained(const char* doing, const std::exception& error) noexcept;

// Runs `step`, and says whether it ended well. No fault of the tool may reach the program.
template <typename Step>
bool contain(const char* doing, Step step) noexcept {
  try {
    step();
    return true;
  } catch (const std::exception& error) {
    log_contained(doing, error);
    return false;
  }
}

}  // namespace waitscope
