#include "support/options.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "support/words.h"

namespace waitscope {
namespace {

constexpr std::array kSpecs = {
#define OPTION(member, parse, name, value_name, fallback, help) \
  OptionSpec{"WAITSCOPE_" name, value_name, fallback, help,     \
             [](Options& options, std::string_view text) { options.member = parse(text); }},
#include "support/options.inc"
#undef OPTION
};

std::string describe_unknown(std::string_view variable) {
  std::array<std::string_view, kSpecs.size()> known;
  std::ranges::transform(kSpecs, known.begin(), &OptionSpec::variable);
  return fmt::format("{} is not an option; did you mean {}?", variable,
                     nearest_spelling(variable, known));
}

}  // namespace

std::span<const OptionSpec> option_specs() { return kSpecs; }

ParsedOptions parse_options(const char* const* environment) {
  constexpr std::string_view kPrefix = "waitscope_";
  ParsedOptions parsed;
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    const std::string_view entry = *environment;
    const std::size_t equals = entry.find('=');
    if (equals == std::string_view::npos ||
        lower_case(entry.substr(0, kPrefix.size())) != kPrefix) {
      continue;
    }
    const std::string_view variable = entry.substr(0, equals);
    const std::string_view value = trimmed(entry.substr(equals + 1));
    const auto* spec = std::ranges::find(kSpecs, variable, &OptionSpec::variable);
    if (spec == kSpecs.end()) {
      parsed.problems.push_back(describe_unknown(variable));
    } else if (!value.empty()) {
      try {
        spec->assign(parsed.options, value);
      } catch (const std::invalid_argument& error) {
        parsed.problems.push_back(
            fmt::format("{}=\"{}\" is not valid; {}", variable, value, error.what()));
      }
    }
  }
  return parsed;
}

}  // namespace waitscope
