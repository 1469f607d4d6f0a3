// Says whether the process's use of OpenMP was seen, and if not, why.
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>
#include <memory>

#include "aggregator/profile/run_rows.h"
#include "aggregator/record/modules.h"
#include "aggregator/record/threads.h"
#include "ompt_tool/events.h"
#include "ompt_tool/openmp_thread.h"
#include "runtime/runtime.h"
#include "runtime/source.h"
#include "support/file.h"
#include "support/words.h"

namespace waitscope::ompt {
namespace {

struct Runtimes {
  bool has_libgomp = false;
  bool has_libomp = false;
};

int note_runtime(dl_phdr_info* object, std::size_t, void* found) {
  const std::string_view name = base_name(object->dlpi_name);
  if (!name.starts_with("libgomp") && !name.starts_with("libomp") && !name.starts_with("libiomp")) {
    return 0;
  }
  if (name.starts_with("libgomp-stand-in")) return 0;
  // Some distributions make libgomp a link to libomp.
  const std::unique_ptr<char, void (*)(void*)> path(realpath(object->dlpi_name, nullptr),
                                                    std::free);
  auto& runtimes = *static_cast<Runtimes*>(found);
  const bool is_libgomp = base_name(path ? path.get() : name).starts_with("libgomp");
  (is_libgomp ? runtimes.has_libgomp : runtimes.has_libomp) = true;
  return 0;
}

std::string note_on_libgomp() {
  const auto note =
      reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "waitscope_libgomp_note"));
  return note != nullptr ? note() : "Attach with `waitscope run`, which stands libomp in for it.";
}

bool has_unseen_workers() {
  bool found = false;
  record::for_each_thread([&](const record::Thread& thread) {
    // A worker that has only just been made has not reached the tool yet, and has used no time.
    found |= thread.role.get() == record::ThreadRole::kOpenMpWorker &&
             record::PerThread<OpenMpThread>::of(thread) == nullptr &&
             (!is_active() || thread.cpu_ns() > 10'000'000);
  });
  return found;
}

// Empty if there is none. libomp starts its tool at the first use, so without one there was no use.
std::string reason_for_gap() {
  Runtimes runtimes;
  dl_iterate_phdr(note_runtime, &runtimes);
  const bool has_workers = has_unseen_workers();
  const char* setting = std::getenv("OMP_TOOL");
  if (runtimes.has_libomp && !is_active() && setting != nullptr && *setting != '\0' &&
      lower_case(setting) != "enabled") {
    return "OMP_TOOL turns tools off. Unset it.";
  }
  if (runtimes.has_libgomp && (has_workers || !runtimes.has_libomp)) {
    return "The program uses GCC's libgomp, which has no interface for tools. " + note_on_libgomp();
  }
  return has_workers ? "The OpenMP runtime did not start Waitscope: it lacks OMPT, or started "
                       "another tool, and it serves only one. A hard omp_pause_resource also "
                       "ends its events."
                     : "";
}

void collect(record::Capture&) {
  const std::string reason = reason_for_gap();
  runtime::set_measured(profile::topic::kOpenMp, reason.empty());
  if (!reason.empty()) {
    runtime::notice("openmp-not-measured", "OpenMP was not measured. " + reason);
  } else if (is_active() && dlsym(RTLD_DEFAULT, "waitscope_libgomp_stand_in") != nullptr) {
    runtime::notice("libgomp-replaced", note_on_libgomp());
  }
}

void stop() {
  std::uint64_t odd_events = 0;
  bool runs_gcc_code = false;
  record::for_each_thread([&](const record::Thread& thread) {
    const OpenMpThread* state = record::PerThread<OpenMpThread>::of(thread);
    if (state == nullptr) return;
    odd_events += state->odd_events.get();
    runs_gcc_code |= state->runs_gcc_code.get();
  });
  if (runs_gcc_code) {
    runtime::notice("openmp-gcc-code",
                    "In code built by GCC, static loops, master and workshare are not measured "
                    "apart: their time is in their parallel region. A single lasts until the next "
                    "construct, and sections show as loops.");
  }
  if (odd_events > 0) {
    runtime::notice("openmp-odd-events",
                    fmt::format("OpenMP events that ended a construct which had not begun were "
                                "ignored: {}. Their time is in the regions around them.",
                                odd_events));
  }
}

WAITSCOPE_SOURCE(openmp, .stop = stop, .collect = collect);

}  // namespace
}  // namespace waitscope::ompt
