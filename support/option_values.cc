#include "support/option_values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <stdexcept>

#include "support/words.h"

namespace waitscope {
namespace {

struct Unit {
  std::string_view names;  // Separated by spaces.
  double factor;
};

constexpr std::array<std::string_view, 10> kSwitchWords = {"off",  "on", "0",   "1",    "false",
                                                           "true", "no", "yes", "none", "default"};

std::size_t choose(std::string_view text, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, lower_case(trimmed(text)));
  if (found != choices.end()) return found - choices.begin();
  throw std::invalid_argument(fmt::format("did you mean \"{}\"?", nearest_spelling(text, choices)));
}

// A word such as "off" or "yes"; "0" and "1" are left to be numbers.
bool is_switch_word(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  return word.size() > 1 && std::ranges::find(kSwitchWords, word) != kSwitchWords.end();
}

double parse_quantity(std::string_view text, std::initializer_list<Unit> units, double least,
                      double most, const char* expected) {
  text = trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string suffix = lower_case(trimmed({end, text.end()}));
  const auto* unit = std::ranges::find_if(units, [&](const Unit& candidate) {
    return std::ranges::count(split(candidate.names, " "), suffix) > 0;
  });
  if (unit != units.end()) number *= unit->factor;
  const bool has_known_unit = suffix.empty() || unit != units.end();
  if (error != std::errc{} || !has_known_unit || !(number >= least && number <= most)) {
    throw std::invalid_argument(fmt::format("expected {}.", expected));
  }
  return number;
}

}  // namespace

bool parse_switch(std::string_view text) { return choose(text, kSwitchWords) % 2 == 1; }

std::string parse_path(std::string_view text) { return std::string(trimmed(text)); }

std::vector<std::string> parse_paths(std::string_view text) { return split(text, ":,\n"); }

std::vector<std::string> parse_list(std::string_view text) { return split(text, ",; \t\n"); }

std::uint64_t parse_memory(std::string_view text) {
  return static_cast<std::uint64_t>(parse_quantity(text,
                                                   {{"b", 1},
                                                    {"k kb kib", 0x1p10},
                                                    {"m mb mib", 0x1p20},
                                                    {"g gb gib", 0x1p30},
                                                    {"t tb tib", 0x1p40}},
                                                   0x1p20, 0x1p40,
                                                   "a size from 1M to 1T, such as 200M"));
}

double parse_seconds(std::string_view text) {
  if (is_switch_word(text)) return parse_switch(text) ? 10 : 0;
  return parse_quantity(
      text,
      {{"ms", 1e-3}, {"s sec secs second seconds", 1}, {"m min minute minutes", 60}, {"h", 3600}},
      0, 86400, "seconds up to 86400, such as 10 or 0.5");
}

Sampling parse_sampling(std::string_view text) {
  if (is_switch_word(text)) return {.per_second = parse_switch(text) ? 250.0 : 0.0};
  const std::size_t at = text.rfind('@');
  if (at == std::string_view::npos) {
    return {.per_second = parse_quantity(text, {{"hz", 1}, {"k khz", 1e3}}, 0, 1e4,
                                         "0 to 10000 samples a second, or EVENT@PERIOD")};
  }
  const std::string_view event = trimmed(text.substr(0, at));
  if (event.empty()) throw std::invalid_argument("expected an event's name before the @.");
  const double period = parse_quantity(text.substr(at + 1), {{"k", 1e3}, {"m", 1e6}, {"g", 1e9}}, 1,
                                       2e9, "a period from 1 to 2G after the @");
  return {.event = std::string(event), .period = static_cast<std::uint64_t>(period)};
}

Probes parse_probes(std::string_view text) {
  static constexpr std::array<std::string_view, 6> kNames = {"io",  "threads", "heap",
                                                             "all", "none",    "off"};
  Probes probes;
  for (const std::string& word : parse_list(text)) {
    const std::string_view name = kNames[choose(word, kNames)];
    probes.io |= name == "io" || name == "all";
    probes.threads |= name == "threads" || name == "all";
    probes.heap |= name == "heap" || name == "all";
  }
  return probes;
}

std::string_view parse_mpi(std::string_view text) {
  static constexpr std::array<std::string_view, 3> kNames = {"auto", "mpich", "openmpi"};
  return kNames[choose(text, kNames)];
}

std::string_view parse_clock(std::string_view text) {
  static constexpr std::array<std::string_view, 2> kNames = {"auto", "system"};
  return kNames[choose(text, kNames)];
}

std::string_view parse_libgomp(std::string_view text) {
  static constexpr std::array<std::string_view, 3> kNames = {"auto", "keep", "replace"};
  return kNames[choose(text, kNames)];
}

log::Level parse_log_level(std::string_view text) {
  static constexpr std::array<std::string_view, 9> kNames = {
      "trace", "debug", "info", "warn", "error", "critical", "off", "warning", "err"};
  const std::size_t index = choose(text, kNames);
  if (kNames[index] == "warning") return log::Level::kWarn;
  if (kNames[index] == "err") return log::Level::kError;
  return static_cast<log::Level>(index);
}

}  // namespace waitscope
