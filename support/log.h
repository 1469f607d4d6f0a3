#pragma once

#include <fmt/core.h>

#include <string_view>

namespace waitscope::log {

// In the order of spdlog's levels.
enum class Level { kTrace, kDebug, kInfo, kWarn, kError, kCritical, kOff };

// Notes which file standard error is. If the program later closes it and the descriptor goes to a
// file of the program's own, the tool stays silent instead of writing into that file.
void start(Level level);
bool standard_error_is_intact();

bool enabled(Level level);
void write(Level level, std::string_view message);

template <typename... Args>
void debug(fmt::format_string<Args...> format, Args&&... args) {
  if (!enabled(Level::kDebug)) return;
  write(Level::kDebug, fmt::format(format, static_cast<Args&&>(args)...));
}

template <typename... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::kWarn, fmt::format(format, static_cast<Args&&>(args)...));
}

template <typename... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::kError, fmt::format(format, static_cast<Args&&>(args)...));
}

}  // namespace waitscope::log
