// The entry points that waitscope.h and waitscope.f90 look for.
#include "aggregator/record/threads.h"
#include "probes/user/filtering.h"
#include "probes/user/named_regions.h"
#include "runtime/runtime.h"
#include "runtime/source.h"
#include "support/interpose.h"

namespace waitscope::user {
namespace {

// Fortran pads its strings with blanks.
[[gnu::always_inline]] inline std::string_view name_in(const char* text, std::size_t length) {
  while (length > 0 && text[length - 1] == ' ') --length;
  return {text, length};
}

void note_unended_regions() {
  record::for_each_thread([](const Thread& thread) {
    if (const NamedRegions* regions = ThreadRegions::of(thread)) regions->note_unended();
  });
}

WAITSCOPE_SOURCE(user_regions, .start = load_filter, .stop = note_unended_regions);

}  // namespace

WAITSCOPE_EXPORT void waitscope_tool_begin(const char* text, std::size_t length) noexcept {
  Thread* thread = runtime::current_thread();
  NamedRegions* regions = thread == nullptr ? nullptr : ThreadRegions::get(*thread);
  if (regions == nullptr) return;
  regions->begin(*thread, regions->named(*thread, name_in(text, length)), WAITSCOPE_CALL_POINT());
}

WAITSCOPE_EXPORT void waitscope_tool_end(const char* text, std::size_t length) noexcept {
  const Ticks now = clock::now();
  Thread* thread = runtime::current_thread();
  NamedRegions* regions = thread == nullptr ? nullptr : ThreadRegions::get(*thread);
  if (regions == nullptr) return;
  regions->end(*thread, regions->named(*thread, name_in(text, length)), now, Overlap::kIsMistake);
}

WAITSCOPE_EXPORT void waitscope_tool_pause(const char*, std::size_t) noexcept {
  if (runtime::ensure_started()) clock::set_paused(true);
}

WAITSCOPE_EXPORT void waitscope_tool_resume(const char*, std::size_t) noexcept {
  if (runtime::ensure_started()) clock::set_paused(false);
}

}  // namespace waitscope::user
