#include "support/log.h"

#define SPDLOG_FMT_EXTERNAL
#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mutex>

#include "support/file.h"

namespace waitscope::log {
namespace {

constinit Level threshold = Level::kWarn;
constinit struct stat original_standard_error{};

// Writes to the descriptor, since the program's `stderr` stream and its lock are not ours.
class StandardErrorSink : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    if (!standard_error_is_intact()) return;
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    write_all(STDERR_FILENO, {line.data(), line.size()});
  }
  void flush_() override {}
};

spdlog::logger& logger() {
  // Never destroyed: runtimes call the tool after static destructors have run.
  static spdlog::logger* const instance = [] {
    auto* made = new spdlog::logger("waitscope", std::make_shared<StandardErrorSink>());
    made->set_pattern("%n: %l: %v");
    made->set_level(spdlog::level::trace);
    return made;
  }();
  return *instance;
}

}  // namespace

void start(Level level) {
  threshold = level;
  fstat(STDERR_FILENO, &original_standard_error);
}

bool standard_error_is_intact() {
  struct stat current{};
  return fstat(STDERR_FILENO, &current) == 0 && current.st_dev == original_standard_error.st_dev &&
         current.st_ino == original_standard_error.st_ino;
}

bool enabled(Level level) { return level >= threshold; }

void write(Level level, std::string_view message) {
  if (!enabled(level)) return;
  logger().log(static_cast<spdlog::level::level_enum>(level),
               spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace waitscope::log
