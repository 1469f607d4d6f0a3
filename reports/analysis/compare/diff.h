#pragma once

#include "reports/analysis/compare/digest.h"

namespace waitscope::analysis {

struct Change {
  double before_s = 0;
  double after_s = 0;

  double growth_s() const { return after_s - before_s; }
};

struct NamedChange : Change {
  std::string name;
  std::string key;  // Of a class of time, or the kind of a finding.
};

struct SiteChange : Change {
  Digest::SiteName site;
  std::string file;
  std::uint32_t line = 0;  // In the later run if it is there; 0 for several lines taken together.
  std::uint64_t before_visits = 0;
  std::uint64_t after_visits = 0;
};

struct PathChange : Change {
  std::vector<std::string> frames;
};

// Each list has the largest change first.
struct Diff {
  Digest before;
  Digest after;
  double wall_change = 0;  // 0.1 is 10% slower.
  std::string verdict;
  std::vector<std::string> notices;
  std::vector<NamedChange> classes;
  std::vector<NamedChange> functions;
  std::vector<NamedChange> findings;  // Their gains; 0 where a run has no such finding.
  std::vector<SiteChange> regions;
  std::vector<PathChange> paths;
};

// Throws a std::runtime_error that says why, if the runs cannot be compared.
Diff compare(Digest before, Digest after);

}  // namespace waitscope::analysis
