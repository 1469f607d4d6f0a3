#include "tests/aggregator/call_paths.h"

#include <alloca.h>

namespace waitscope::test {
namespace {

using Function = void (*)(std::span<const Step>, void (*)());

Function function_of(const Step& step);

// The room is left unwritten, so return addresses of earlier paths survive in it.
template <int kNumber>
[[gnu::noinline]] void take_step(std::span<const Step> path, void (*event)()) {
  void* room = kNumber >= 2 ? alloca(path.front().extra_bytes) : nullptr;
  asm volatile("" : : "r"(room), "r"(kNumber));
  if (path.size() == 1) {
    event();
  } else {
    function_of(path[1])(path.subspan(1), event);
  }
}

Function function_of(const Step& step) {
  static constexpr Function kFunctions[] = {take_step<0>, take_step<1>, take_step<2>, take_step<3>};
  return kFunctions[step.function];
}

}  // namespace

void follow(std::span<const Step> path, void (*event)()) { function_of(path.front())(path, event); }

}  // namespace waitscope::test
