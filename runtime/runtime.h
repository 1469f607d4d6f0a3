#pragma once

#include <cstdint>
#include <string_view>

#include "aggregator/record/thread.h"
#include "aggregator/record/tool_scope.h"

namespace waitscope {
struct Options;
}

// What a source needs while the program runs. Nothing here throws.
namespace waitscope::runtime {

// Starts the tool if it has not started, and says whether it records this process. It does not in
// a shell, a launcher or a forked child.
bool ensure_started() noexcept;

// Only once ensure_started() has said yes, or from a Source's step.
const Options& options();

record::Thread* attach_thread(record::ThreadRole role) noexcept;

// The calling thread's records, made on first use. Null if its events are not to be recorded.
[[gnu::always_inline]] inline record::Thread* current_thread() noexcept {
  if (record::Thread* thread = record::thread_binding.recording) [[likely]] {
    return thread;
  }
  return attach_thread(record::ThreadRole::kProgram);
}

// Like current_thread(), but never starts or attaches anything: for signal handlers, and for
// functions of libc that may be called before the process is set up.
[[gnu::always_inline]] inline record::Thread* attached_thread() noexcept {
  return record::thread_binding.recording;
}

// A sentence for the report, once per code. A warning is also printed, once for the whole job.
void notice(std::string_view code, std::string_view text) noexcept;
void warning(std::string_view code, std::string_view text) noexcept;

// A SettingRow; a later value for the same name replaces it.
void describe(std::string_view section, std::string_view name, std::string_view value) noexcept;
// One of profile::topic. Until it is marked, its figures are null.
void set_measured(const char* topic, bool is_measured = true) noexcept;

// The process runs OpenMP, with this many of its threads at once. The peak is the rank's capacity.
void note_openmp_threads(std::uint32_t concurrent) noexcept;

}  // namespace waitscope::runtime
