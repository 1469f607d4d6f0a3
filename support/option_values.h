#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/log.h"

// Parsers for values as users type them. Each throws std::invalid_argument with what it expected.
namespace waitscope {

struct Sampling {
  double per_second = 0;
  std::string event;  // A PAPI event, sampled every `period` counts in place of the timer.
  std::uint64_t period = 0;
};

struct Probes {
  bool io = false;
  bool threads = false;
  bool heap = false;
};

bool parse_switch(std::string_view text);
std::string parse_path(std::string_view text);
std::vector<std::string> parse_paths(std::string_view text);
std::vector<std::string> parse_list(std::string_view text);
std::uint64_t parse_memory(std::string_view text);
double parse_seconds(std::string_view text);
Sampling parse_sampling(std::string_view text);
Probes parse_probes(std::string_view text);
std::string_view parse_mpi(std::string_view text);
std::string_view parse_clock(std::string_view text);
std::string_view parse_libgomp(std::string_view text);
log::Level parse_log_level(std::string_view text);

}  // namespace waitscope
