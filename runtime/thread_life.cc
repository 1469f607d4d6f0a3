#include "runtime/thread_life.h"

#include <pthread.h>

#include <cstdlib>

#include "aggregator/record/threads.h"
#include "runtime/each_source.h"
#include "runtime/run.h"
#include "runtime/runtime.h"
#include "runtime/snapshots.h"
#include "support/interpose.h"

namespace waitscope::runtime {
namespace {

using record::thread_binding;
using record::ThreadRole;

constinit pthread_key_t end_of_thread{};

void detach_thread(void* records) {
  if (is_forked_child()) return;
  auto& thread = *static_cast<record::Thread*>(records);
  thread_binding = {.is_excluded = true};
  for_each_source(&Source::thread_ends, thread);
  // After pthread_exit in main, a process ends with its last thread, so ours must not linger.
  if (thread.role.get() == ThreadRole::kPrimary) stop_snapshots();
  record::release_thread(thread);
}

struct Launch {
  void* (*routine)(void*);
  void* argument;
  ThreadRole role;
  bool is_helper;
};

void* begin_thread(void* launch_memory) {
  const Launch launch = *static_cast<Launch*>(launch_memory);
  {
    const record::ToolScope scope;
    std::free(launch_memory);
  }
  thread_binding.is_excluded = launch.is_helper;
  attach_thread(launch.role);
  return launch.routine(launch.argument);
}

Launch* describe_launch(void* (*routine)(void*), void* argument) {
  const record::Thread* creator = current_thread();
  const record::ToolScope scope;
  const record::Module* owner = record::find_module(reinterpret_cast<std::uintptr_t>(routine));
  const record::ModuleRole role = owner == nullptr ? record::ModuleRole::kLibrary : owner->role;
  const bool is_worker = role == record::ModuleRole::kOpenMp;
  const bool is_helper = !is_worker && (creator == nullptr || record::is_runtime(role) ||
                                        is_mpi(creator->current().kind));
  auto* launch = static_cast<Launch*>(std::malloc(sizeof(Launch)));
  if (launch != nullptr) {
    *launch = {routine, argument, is_worker ? ThreadRole::kOpenMpWorker : ThreadRole::kProgram,
               is_helper};
  }
  return launch;
}

}  // namespace

record::Thread* attach_started_thread(ThreadRole role) noexcept {
  record::Thread* thread = nullptr;
  {
    const record::ToolScope scope;
    if (role == ThreadRole::kPrimary) pthread_key_create(&end_of_thread, detach_thread);
    thread = record::acquire_thread(role);
    if (thread != nullptr) {
      pthread_setspecific(end_of_thread, thread);
      for_each_source(&Source::thread_begins, *thread);
    } else {
      warning("thread-lost", "A thread is not measured, for lack of memory.");
    }
  }
  thread_binding = {.recording = thread, .is_excluded = thread == nullptr};
  return thread;
}

record::Thread* attach_thread(ThreadRole role) noexcept {
  if (thread_binding.is_in_tool || thread_binding.is_excluded || !ensure_started()) return nullptr;
  return thread_binding.recording != nullptr ? thread_binding.recording
                                             : attach_started_thread(role);
}

}  // namespace waitscope::runtime

WAITSCOPE_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                    void* (*routine)(void*), void* argument) noexcept {
  using namespace waitscope::runtime;
  const auto create = WAITSCOPE_NEXT(pthread_create);
  Launch* launch = ensure_started() ? describe_launch(routine, argument) : nullptr;
  if (launch == nullptr) return create(thread, attributes, routine, argument);
  const int error = create(thread, attributes, begin_thread, launch);
  if (error != 0) std::free(launch);
  return error;
}
