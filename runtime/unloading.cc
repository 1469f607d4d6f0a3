#include "aggregator/record/threads.h"
#include "support/interpose.h"

// Another library may be loaded at the same addresses, so no thread may trust those that it knows.
WAITSCOPE_EXPORT int dlclose(void* library) noexcept {
  const int result = WAITSCOPE_NEXT(dlclose)(library);
  waitscope::record::for_each_thread([](auto& thread) { thread.tree().forget_addresses(); });
  return result;
}
