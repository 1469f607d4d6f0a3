#include "support/contain.h"

#include "support/log.h"

namespace waitscope {

void log_contained(const char* doing, const std::exception& error) noexcept {
  try {
    log::debug("failed while {}: {}", doing, error.what());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no memory even to say so.
  }
}

}  // namespace waitscope
