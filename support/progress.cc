#include "support/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "support/file.h"

namespace waitscope {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kQuietTime = std::chrono::seconds(1);
constexpr auto kRedrawTime = std::chrono::milliseconds(100);
const Clock::time_point kCommandStart = Clock::now();

// A job in the background must not draw over the shell's prompt.
bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

// A line that wrapped could not be drawn over.
std::size_t widest_line() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col - 1 : std::string::npos;
}

// Draws from a thread of its own, so that a step that cannot count its work is shown too.
class Display {
 public:
  void add(const Progress* step) {
    const std::lock_guard lock(mutex_);
    steps_.push_back(step);
    if (painter_.joinable() || isatty(STDERR_FILENO) == 0) return;
    painter_ = std::jthread([this](const std::stop_token& stop) { paint_until(stop); });
  }

  void remove(const Progress* step) {
    const std::lock_guard lock(mutex_);
    std::erase(steps_, step);
    if (steps_.empty() && width_ > 0) draw("");
  }

 private:
  void paint_until(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    std::condition_variable_any alarm;
    for (auto next = kCommandStart + kQuietTime;; next = Clock::now() + kRedrawTime) {
      if (alarm.wait_until(lock, stop, next, [&] { return stop.stop_requested(); })) return;
      if (steps_.empty() || is_in_background()) continue;
      const auto seconds = (Clock::now() - kCommandStart) / std::chrono::seconds(1);
      draw(fmt::format("{} ({} s)", steps_.back()->description(), seconds));
    }
  }

  // Without escape codes, which not every terminal knows. The cursor rests in the first column, so
  // a warning is written over the line instead of after it.
  void draw(std::string line) {
    line.resize(std::min(line.size(), widest_line()));
    write_all(STDERR_FILENO, fmt::format("\r{:<{}}\r", line, width_));
    width_ = line.size();
  }

  std::mutex mutex_;
  std::vector<const Progress*> steps_;
  std::size_t width_ = 0;  // Of what is on the screen.
  std::jthread painter_;
};

Display& display() {
  static Display instance;
  return instance;
}

}  // namespace

Progress::Progress(std::string activity, std::uint64_t total)
    : activity_(std::move(activity)), total_(total) {
  display().add(this);
}

Progress::~Progress() { display().remove(this); }

std::string Progress::description() const {
  if (total_ == 0) return activity_;
  const double done = static_cast<double>(std::min(done_.load(std::memory_order_relaxed), total_));
  return fmt::format("{}: {}%", activity_,
                     static_cast<int>(100 * done / static_cast<double>(total_)));
}

}  // namespace waitscope
