#pragma once

#include <string>
#include <vector>

#include "aggregator/profile/definition_rows.h"
#include "reports/analysis/figure.h"

namespace waitscope::analysis {

struct Module {
  std::string path;
  std::string build_id;
  profile::ModuleRole role = profile::ModuleRole::kLibrary;
};

struct Function {
  std::string name;       // Shortened to be read; "libm.so.6+0x1a2b" if there is no symbol.
  std::string full_name;  // With its template arguments and parameters.
  std::string linkage_name;
  Index module = kNone;
  Index file = kNone;
  std::uint32_t line = 0;  // Where it begins; 0 if unknown.
};

// A line of a function. Each part may be unknown.
struct Place {
  Index function = kNone;
  Index file = kNone;
  std::uint32_t line = 0;

  bool operator==(const Place&) const = default;
};

// The program's parts. Like every text in an Analysis, names are valid UTF-8 with no control
// characters.
struct Code {
  std::vector<Module> modules;
  std::vector<std::string> files;
  std::vector<Function> functions;

  // Each is empty for kNone.
  const std::string& function_name(Index function) const;
  const std::string& file_name(Index file) const;
  // "halo.c:12", or else the function's name.
  std::string short_text(const Place& place) const;
};

}  // namespace waitscope::analysis
