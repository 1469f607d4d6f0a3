#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/option_values.h"

namespace waitscope {

struct Options {
#define OPTION(member, parse, name, value_name, fallback, help) \
  decltype(parse("")) member = parse(fallback);
#include "support/options.inc"
#undef OPTION
};

struct OptionSpec {
  const char* variable;
  std::string_view value_name;  // Empty for a switch.
  std::string_view fallback;
  std::string_view help;
  void (*assign)(Options&, std::string_view text);  // Throws std::invalid_argument.
};

std::span<const OptionSpec> option_specs();

struct ParsedOptions {
  Options options;
  std::vector<std::string> problems;  // One for each bad value or unknown WAITSCOPE_* name.
};

// `environment` is a null-terminated list of NAME=VALUE. An empty or bad value leaves the default.
ParsedOptions parse_options(const char* const* environment);

}  // namespace waitscope
