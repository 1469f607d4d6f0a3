#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace waitscope {

// The rules of a filter file in Score-P's syntax. The empty filter excludes nothing.
class Filter {
 public:
  static constexpr std::size_t kMostBytes = 16 << 20;
  static constexpr std::size_t kMostPatternBytes = 64 << 10;

  // These throw a std::exception that names the file and, for a mistake in it, the line.
  static Filter read(const std::string& path);
  static Filter parse(std::string_view text, const std::string& path);

  // The pattern that matches exactly this name, for writing into a filter file.
  static std::string escape(std::string_view name);

  // `name` is the readable one. A region with no linkage name is matched by `name` under MANGLED
  // too, and file rules do not apply to one whose file is unknown.
  bool excludes(const std::string& name, const std::string& linkage_name = "",
                const std::string& file = "") const;

  bool empty() const { return file_rules_.empty() && region_rules_.empty(); }

 private:
  friend class FilterParser;

  struct Rule {
    std::string pattern;
    bool excludes;
    bool is_mangled;
  };

  std::vector<Rule> file_rules_;
  std::vector<Rule> region_rules_;
};

}  // namespace waitscope
