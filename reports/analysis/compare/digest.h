#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/analysis/analysis.h"

namespace waitscope::analysis {

// What is compared between runs. It goes by names, which survive a rebuild, and is small enough to
// keep for many runs at once.
struct Digest {
  struct Site {
    std::string file;
    std::uint32_t line = 0;
    std::uint64_t visits = 0;
    double time_s = 0;
    double cost_s = 0;  // Of its self time, what is no computing, per thread that could be in it.
  };

  struct SiteName {
    std::string name;
    std::string type;
    std::string function;

    auto operator<=>(const SiteName&) const = default;
  };

  struct Gain {
    std::string title;
    double gain_s = 0;
  };

  Digest(std::string_view label, const Analysis& analysis);

  // "2 ranks, 4 threads"
  Figure seconds_in(TimeClass time_class) const;

  std::string label;
  RunFacts run;
  TimeAccount time;
  Efficiency efficiency;
  double off_processor_s = 0;
  std::map<std::string, double> functions;                       // Self time.
  std::map<SiteName, std::vector<Site>> sites;                   // Each by line.
  std::map<std::vector<std::string>, double> paths;              // Self time, of the largest.
  std::map<std::pair<std::string, std::string>, Gain> findings;  // By kind and function.
};

// Throws a std::runtime_error that says why, if they are runs of different programs.
void require_same_program(const Digest& one, const Digest& other);

// Sentences on what makes a comparison of the two less telling.
std::vector<std::string> differences_in_measuring(const Digest& one, const Digest& other);

}  // namespace waitscope::analysis
