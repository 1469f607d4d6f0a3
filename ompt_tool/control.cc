#include "ompt_tool/events.h"
#include "runtime/runtime.h"
#include "support/interpose.h"

namespace waitscope::ompt {
namespace {

// The values of omp.h, which differs between compilers.
enum Command { kStart = 1, kPause = 2, kEnd = 4 };
enum Result { kNoTool = -2, kSuccess = 0, kIgnored = 1 };

constinit Relaxed<bool> has_ended;

int on_control(std::uint64_t command, std::uint64_t, void*, const void*) {
  if (!runtime::ensure_started()) return kNoTool;
  if (has_ended.get() || (command != kStart && command != kPause && command != kEnd)) {
    return kIgnored;
  }
  has_ended.set(command == kEnd);
  clock::set_paused(command != kStart);
  return kSuccess;
}

}  // namespace

void subscribe_to_control(Subscriber subscribe) {
  subscribe(ompt_callback_control_tool, on_control);
}

}  // namespace waitscope::ompt

// libomp 19 drops the command if this is the program's first call of OpenMP.
WAITSCOPE_EXPORT int omp_control_tool(int command, int modifier, void* argument) {
  using namespace waitscope::ompt;
  const auto next = WAITSCOPE_NEXT(omp_control_tool);
  const int result = next == nullptr ? kNoTool : next(command, modifier, argument);
  return result == kNoTool ? on_control(command, modifier, argument, nullptr) : result;
}
