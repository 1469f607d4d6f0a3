#pragma once

#include <papi.h>

#include <string>

namespace waitscope::papi {

// The functions in use. They are the same in every release since 5.
#define WAITSCOPE_PAPI_FUNCTIONS(X) \
  X(library_init)                   \
  X(thread_init)                    \
  X(unregister_thread)              \
  X(multiplex_init)                 \
  X(get_component_info)             \
  X(get_component_index)            \
  X(event_name_to_code)             \
  X(get_event_component)            \
  X(create_eventset)                \
  X(assign_eventset_component)      \
  X(attach)                         \
  X(set_multiplex)                  \
  X(add_event)                      \
  X(overflow)                       \
  X(start)                          \
  X(read)                           \
  X(accum)                          \
  X(stop)                           \
  X(cleanup_eventset)               \
  X(destroy_eventset)

// PAPI, loaded and initialised. It is never unloaded.
class Library {
 public:
  // Throws std::runtime_error, with the cause and the remedy.
  Library();

  // Each thread but the loading one calls this before anything else.
  void prepare_thread() const;

  // Why the processor's events do not count, with the remedy; empty if PAPI knows of no reason.
  std::string hardware_problem() const;

#define WAITSCOPE_MEMBER(name) decltype(&PAPI_##name) name = nullptr;
  WAITSCOPE_PAPI_FUNCTIONS(WAITSCOPE_MEMBER)
#undef WAITSCOPE_MEMBER
  std::string version;

 private:
  void initialise();

  void* const copy_;
};

}  // namespace waitscope::papi
