#include "support/filter.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "support/file.h"
#include "support/words.h"

namespace waitscope {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";
constexpr std::array<std::string_view, 8> kKeywords = {"SCOREP_FILE_NAMES_BEGIN",
                                                       "SCOREP_FILE_NAMES_END",
                                                       "SCOREP_REGION_NAMES_BEGIN",
                                                       "SCOREP_REGION_NAMES_END",
                                                       "INCLUDE",
                                                       "EXCLUDE",
                                                       "MANGLED",
                                                       "DEMANGLED"};
enum Keyword { kFilesBegin, kFilesEnd, kRegionsBegin, kRegionsEnd, kInclude, kExclude, kMangled };

bool is_space(char letter) { return kSpace.find(letter) != kSpace.npos; }

bool matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

// Word processors and web pages leave these, and they look like the plain space that was meant.
std::string without_invisible_marks(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::size_t mark = text.starts_with("\xEF\xBB\xBF") ? 3
                             : text.starts_with("\xC2\xA0")   ? 2
                                                              : 0;
    plain += mark > 0 ? ' ' : text.front();
    text.remove_prefix(std::max<std::size_t>(mark, 1));
  }
  return plain;
}

}  // namespace

class FilterParser {
 public:
  FilterParser(std::string_view text, const std::string& path) : rest_(text), path_(path) {}

  Filter parse() {
    for (std::string_view word = next_word(); !word.empty(); word = next_word()) {
      const auto keyword = std::ranges::find(kKeywords, word) - kKeywords.begin();
      if (keyword == std::ssize(kKeywords)) {
        add_pattern(word);
      } else if (keyword < kInclude) {
        change_block(static_cast<Keyword>(keyword));
      } else {
        change_rule(static_cast<Keyword>(keyword));
      }
    }
    if (block_) {
      line_ = block_line_;
      fail(fmt::format("{} has no {}", kKeywords[*block_], kKeywords[*block_ + 1]));
    }
    return std::move(filter_);
  }

 private:
  [[noreturn]] void fail(const std::string& mistake) const {
    throw std::invalid_argument(fmt::format("{}, line {}: {}", path_, line_, mistake));
  }

  std::string_view next_word() {
    while (!rest_.empty() && (is_space(rest_.front()) || rest_.front() == '#')) {
      if (rest_.front() == '\n' || (rest_.front() == '\r' && !rest_.starts_with("\r\n"))) ++line_;
      rest_.remove_prefix(rest_.front() == '#' ? std::min(rest_.find_first_of("\r\n"), rest_.size())
                                               : 1);
    }
    std::size_t length = 0;
    while (length < rest_.size() && !is_space(rest_[length]) && rest_[length] != '#') {
      const bool is_escape = rest_[length] == '\\';
      length += is_escape ? 1 : 0;
      if (is_escape && (length == rest_.size() || rest_[length] == '\r' || rest_[length] == '\n')) {
        fail("a line ends in a backslash; a rule goes on over several lines without one");
      }
      ++length;
    }
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return word;
  }

  void change_block(Keyword keyword) {
    const bool begins = keyword == kFilesBegin || keyword == kRegionsBegin;
    if (block_ && keyword != *block_ + 1) {
      fail(fmt::format("expected {} before {}", kKeywords[*block_ + 1], kKeywords[keyword]));
    }
    if (!block_ && !begins) {
      fail(fmt::format("{} has no {}", kKeywords[keyword], kKeywords[keyword - 1]));
    }
    block_ = begins ? std::optional(keyword) : std::nullopt;
    block_line_ = line_;
    rule_.reset();
  }

  void change_rule(Keyword keyword) {
    if (!block_) fail_outside_block(kKeywords[keyword]);
    if (keyword == kInclude || keyword == kExclude) {
      rule_ = {.excludes = keyword == kExclude};
    } else if (rule_ && block_ == kRegionsBegin) {
      rule_->is_mangled = keyword == kMangled;
    } else {
      fail(fmt::format("{} belongs after INCLUDE or EXCLUDE, among the region names",
                       kKeywords[keyword]));
    }
  }

  void add_pattern(std::string_view word) {
    if (word.size() > Filter::kMostPatternBytes) {
      fail(fmt::format("a pattern is longer than {} KB", Filter::kMostPatternBytes >> 10));
    }
    if (!block_) fail_outside_block(word);
    if (!rule_) fail(fmt::format("expected INCLUDE or EXCLUDE, found \"{:.80}\"", word));
    // Taken as a pattern, it would silently turn what follows into its opposite.
    if (lower_case(word) == "include" || lower_case(word) == "exclude") {
      fail(fmt::format("keywords are in capitals; for the name \"{0}\", write \\{0}", word));
    }
    rule_->pattern = word;
    (block_ == kFilesBegin ? filter_.file_rules_ : filter_.region_rules_).push_back(*rule_);
  }

  [[noreturn]] void fail_outside_block(std::string_view word) const {
    fail(fmt::format("expected {} or {}, found \"{:.80}\"", kKeywords[kRegionsBegin],
                     kKeywords[kFilesBegin], word));
  }

  std::string_view rest_;
  const std::string& path_;
  Filter filter_;
  std::size_t line_ = 1;
  std::size_t block_line_ = 0;
  std::optional<Keyword> block_;
  std::optional<Filter::Rule> rule_;
};

Filter Filter::read(const std::string& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  std::string text;
  std::string piece(4096, '\0');
  while (text.size() <= kMostBytes) {
    const ssize_t length = TEMP_FAILURE_RETRY(::read(file.get(), piece.data(), piece.size()));
    if (length < 0) throw_errno("cannot read " + path);
    if (length == 0) break;
    text.append(piece, 0, length);
  }
  return parse(text, path);
}

Filter Filter::parse(std::string_view text, const std::string& path) {
  if (text.size() > kMostBytes) {
    throw std::invalid_argument(
        fmt::format("{}: a filter file may have at most {} MB", path, kMostBytes >> 20));
  }
  if (text.find('\0') != text.npos) {
    throw std::invalid_argument(path + ": it is binary or UTF-16; save it as UTF-8 text");
  }
  return FilterParser(without_invisible_marks(text), path).parse();
}

std::string Filter::escape(std::string_view name) {
  const bool is_keyword = std::ranges::any_of(
      kKeywords, [&](std::string_view keyword) { return lower_case(keyword) == lower_case(name); });
  std::string pattern = is_keyword ? "\\" : "";
  for (const char letter : name) {
    const bool ends_line = letter == '\n' || letter == '\r';
    if (!ends_line && (is_space(letter) || std::string_view("\\#*?[]").find(letter) != name.npos)) {
      pattern += '\\';
    }
    pattern += ends_line ? '?' : letter;
  }
  return pattern;
}

bool Filter::excludes(const std::string& name, const std::string& linkage_name,
                      const std::string& file) const {
  const auto last_match_excludes = [](const std::vector<Rule>& rules, const std::string& plain,
                                      const std::string& mangled) {
    const auto rule = std::find_if(rules.rbegin(), rules.rend(), [&](const Rule& candidate) {
      return matches(candidate.pattern, candidate.is_mangled ? mangled : plain);
    });
    return rule != rules.rend() && rule->excludes;
  };
  return (!file.empty() && last_match_excludes(file_rules_, file, file)) ||
         last_match_excludes(region_rules_, name, linkage_name.empty() ? name : linkage_name);
}

}  // namespace waitscope
