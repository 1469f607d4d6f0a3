#pragma once

#include <sys/resource.h>

#include <algorithm>

namespace waitscope::runtime {

// Lifts the limit on open files a little for as long as it lives, so that a program that has used
// up its descriptors still gets its profile.
class SpareDescriptors {
 public:
  SpareDescriptors() {
    getrlimit(RLIMIT_NOFILE, &program_limit_);
    const rlimit lifted{std::min(program_limit_.rlim_cur + 16, program_limit_.rlim_max),
                        program_limit_.rlim_max};
    setrlimit(RLIMIT_NOFILE, &lifted);
  }
  SpareDescriptors(const SpareDescriptors&) = delete;
  ~SpareDescriptors() { setrlimit(RLIMIT_NOFILE, &program_limit_); }

 private:
  rlimit program_limit_{};
};

}  // namespace waitscope::runtime
