#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace waitscope::probes::placement {

// A set of cores, as sched_getaffinity gives it.
struct Cores {
  std::array<std::uint64_t, 64> words{};

  std::uint32_t count() const;
  std::string text() const;
};

// What the kernel says of one of this process's threads.
struct Scheduling {
  Cores allowed;
  std::uint64_t voluntary_switches = 0;
  std::uint64_t involuntary_switches = 0;
  std::optional<std::uint64_t> run_delay_ns;
};

// Nothing if the thread has gone.
std::optional<Scheduling> read_scheduling(pid_t thread);

}  // namespace waitscope::probes::placement
