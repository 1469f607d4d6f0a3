#pragma once

#include <cstdint>
#include <string>

namespace waitscope::trace::otf2 {

// How many of a rank's words are turned into events: up to a given number, and only while the disk
// keeps room for the definitions and the reports.
class Allowance {
 public:
  Allowance(std::string directory, std::uint32_t ranks, std::size_t threads,
            std::uint64_t most_words);

  bool has_more() { return used_ < granted_ || grant_more(); }
  void use(std::size_t words) { used_ += words; }
  bool has_run_out() const { return has_run_out_; }

 private:
  bool grant_more();

  std::string directory_;
  std::uint32_t ranks_;
  std::size_t threads_;
  std::uint64_t most_words_;
  std::uint64_t granted_ = 0;
  std::uint64_t used_ = 0;
  bool has_run_out_ = false;
};

}  // namespace waitscope::trace::otf2
