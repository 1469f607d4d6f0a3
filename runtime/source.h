#pragma once

#include <span>

namespace waitscope::record {
class Capture;
class Thread;
}  // namespace waitscope::record

namespace waitscope::runtime {

// How a source of events takes part in the run. Any step may be null. Each runs in a ToolScope, and
// an exception from it is contained.
//
// Runtimes call the tool before its constructors have run and after its destructors, so a source's
// globals are constinit and have no destructor.
struct Source {
  // Once, with the options read and no thread attached yet.
  void (*start)();
  // On the thread itself, the primary one too.
  void (*thread_begins)(record::Thread&);
  void (*thread_ends)(record::Thread&);
  // At the end of MPI_Init, just before the time account begins.
  void (*job_begins)();
  // After dlclose, on the thread that called it: addresses may now mean other code.
  void (*library_unloaded)();
  // Once, on the thread that ends the run, before the last collect. MPI is still usable.
  void (*stop)();
  // Adds the source's own tables. Also called for snapshots, on a helper thread while the program
  // runs, so it must not call MPI or OpenMP.
  void (*collect)(record::Capture&);
};

std::span<const Source* const> sources();

}  // namespace waitscope::runtime

// At namespace scope: WAITSCOPE_SOURCE(io, .start = start, .collect = collect). The linker builds
// the list, so it is whole before any constructor runs.
#define WAITSCOPE_SOURCE(name, ...)                                                               \
  static constexpr ::waitscope::runtime::Source name##_source{__VA_ARGS__};                       \
  [[gnu::used, gnu::retain,                                                                       \
    gnu::section("waitscope_sources")]] static const ::waitscope::runtime::Source* name##_entry = \
      &name##_source
