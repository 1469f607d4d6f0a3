#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace waitscope::mpi_t {

// What WAITSCOPE_MPIT asks for. Letter case does not matter.
class Selection {
 public:
  explicit Selection(const std::vector<std::string>& words);

  bool is_off() const { return !has_auto_ && asked_.empty(); }
  bool has_auto() const { return has_auto_; }
  // Whether the user named it. Offer every name that the MPI has, so that misspellings are known.
  bool offer(const std::string& name);
  void warn_of_unknown_names() const;

 private:
  bool has_auto_ = false;
  std::vector<std::string> asked_;
  std::vector<std::string> offered_;
};

}  // namespace waitscope::mpi_t
