#include <dlfcn.h>
#include <sched.h>
#include <sys/resource.h>

#include "startup/libgomp.h"
#include "startup/libraries.h"
#include "startup/setting.h"

namespace waitscope::startup {
namespace {

void set_default(const char* variable, const std::string& value) {
  if (setting(variable).empty()) setenv(variable, value.c_str(), 1);
}

template <typename Function>
Function* entry(void* libgomp, const char* name) {
  return reinterpret_cast<Function*>(dlsym(libgomp, name));
}

// As a value for OMP_PLACES; empty if libgomp binds nothing.
std::string places_of(void* libgomp) {
  std::string places;
  const int count = entry<int()>(libgomp, "omp_get_proc_bind")() == 0
                        ? 0
                        : entry<int()>(libgomp, "omp_get_num_places")();
  for (int place = 0; place < count; ++place) {
    std::vector<int> cores(entry<int(int)>(libgomp, "omp_get_place_num_procs")(place));
    entry<void(int, int*)>(libgomp, "omp_get_place_proc_ids")(place, cores.data());
    std::string list;
    for (const int core : cores) list += (list.empty() ? "" : ",") + std::to_string(core);
    places += (place == 0 ? "{" : ",{") + list + "}";
  }
  return places;
}

// The runtimes differ in their default places and in what names such as "cores" mean, so libgomp
// itself is asked. Its constructor binds the calling thread, which the next program would inherit.
std::string ask_libgomp_for_places() {
  std::vector<cpu_set_t> cores(64);
  const std::size_t bytes = cores.size() * sizeof(cpu_set_t);
  sched_getaffinity(0, bytes, cores.data());
  void* libgomp = dlopen(std::string(kLibgomp).c_str(), RTLD_LAZY);
  const bool has_places = libgomp != nullptr && dlsym(libgomp, "omp_get_num_places") != nullptr;
  std::string places = has_places ? places_of(libgomp) : "";
  sched_setaffinity(0, bytes, cores.data());
  return places;
}

void translate_binding() {
  const std::string policy = setting("OMP_PROC_BIND");
  const bool may_bind = !(policy + setting("OMP_PLACES") + setting("GOMP_CPU_AFFINITY")).empty();
  const std::string places = may_bind ? ask_libgomp_for_places() : "";
  for (const char* variable :
       {"KMP_AFFINITY", "KMP_HW_SUBSET", "GOMP_CPU_AFFINITY", "OMP_PLACES"}) {
    unsetenv(variable);
  }
  if (places.empty()) {
    if (may_bind) setenv("OMP_PROC_BIND", "false", 1);
    return;
  }
  setenv("OMP_PLACES", places.c_str(), 1);
  // With no policy, libgomp packs threads together and libomp spreads them.
  if (policy.empty() || policy == "true") setenv("OMP_PROC_BIND", "close", 1);
}

// libgomp's threads get the stack limit; libomp's get no more than 64 MB of it.
void translate_stack_size() {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  if (stack.rlim_cur == RLIM_INFINITY || stack.rlim_cur <= 64 << 20) return;
  if (!setting("GOMP_STACKSIZE").empty()) return;
  set_default("OMP_STACKSIZE", std::to_string(stack.rlim_cur >> 10) + "K");
}

}  // namespace

void translate_libgomp_settings() {
  translate_binding();
  translate_stack_size();
  set_default("OMP_SCHEDULE", "dynamic,1");
  // libomp's idle threads would spin for 200 ms, where libgomp's sleep after about 10.
  if (setting("OMP_WAIT_POLICY").empty()) set_default("KMP_BLOCKTIME", "10");
  // libomp would make no more teams than there are cores, whatever num_teams asks for.
  set_default("KMP_TEAMS_THREAD_LIMIT", "4096");
  // libomp would print remarks, such as that omp_set_nested is deprecated.
  set_default("KMP_WARNINGS", "off");
}

}  // namespace waitscope::startup
