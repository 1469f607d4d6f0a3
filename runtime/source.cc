#include "runtime/source.h"

extern "C" {
[[gnu::weak,
  gnu::visibility(
      "hidden")]] extern const waitscope::runtime::Source* const __start_waitscope_sources[];
[[gnu::weak,
  gnu::visibility(
      "hidden")]] extern const waitscope::runtime::Source* const __stop_waitscope_sources[];
}

namespace waitscope::runtime {

std::span<const Source* const> sources() {
  return {__start_waitscope_sources, __stop_waitscope_sources};
}

}  // namespace waitscope::runtime
