#pragma once

#include "runtime/source.h"
#include "runtime/tool_work.h"
#include "support/contain.h"

namespace waitscope::runtime {

// Says whether the step ended well for all of them.
template <typename Step, typename... Args>
bool for_each_source(Step Source::* step, Args&... args) noexcept {
  const ToolWork work;
  bool all_well = true;
  for (const Source* source : sources()) {
    if (source->*step != nullptr)
      all_well &= contain("calling a source", [&] { (source->*step)(args...); });
  }
  return all_well;
}

}  // namespace waitscope::runtime
