#include "aggregator/record/threads.h"
#include "runtime/each_source.h"
#include "runtime/run.h"
#include "support/interpose.h"

// Another library may be loaded at the same addresses, so no thread may trust those that it knows.
WAITSCOPE_EXPORT int dlclose(void* library) noexcept {
  const int result = WAITSCOPE_NEXT(dlclose)(library);
  waitscope::record::for_each_thread([](auto& thread) { thread.tree().forget_addresses(); });
  using namespace waitscope::runtime;
  if (active_run() != nullptr) for_each_source(&Source::library_unloaded);
  return result;
}
