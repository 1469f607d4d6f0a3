#include "startup/libgomp.h"

#include <sys/resource.h>

#include <algorithm>

#include "startup/libraries.h"
#include "startup/setting.h"

namespace waitscope::startup {
namespace {

std::string first_unserved_entry(const std::vector<LoadedObject>& objects) {
  for (const LoadedObject& object : objects) {
    for (const std::string& entry : object.imports_from(kLibgomp)) {
      if (libomp_serves(entry)) continue;
      return std::string(object.path().empty() ? "the program" : object.path()) + " needs " +
             entry.substr(0, entry.find('@'));
    }
  }
  return "";
}

void set_default(const char* variable, const std::string& value) {
  if (setting(variable).empty()) setenv(variable, value.c_str(), 1);
}

// Where the specification leaves it open, libgomp packs threads onto hardware threads and libomp
// spreads them over cores.
void translate_binding() {
  unsetenv("KMP_AFFINITY");
  unsetenv("KMP_HW_SUBSET");
  const std::string policy = setting("OMP_PROC_BIND");
  const bool has_places = !setting("OMP_PLACES").empty();
  if (policy == "false" || has_places) unsetenv("GOMP_CPU_AFFINITY");
  if (policy == "false") unsetenv("OMP_PLACES");
  if (policy == "false" || !setting("GOMP_CPU_AFFINITY").empty()) return;
  if (policy.empty() && !has_places) return;
  if (policy.empty() || policy == "true") setenv("OMP_PROC_BIND", "close", 1);
  set_default("OMP_PLACES", "threads");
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

std::string reason_to_keep_libgomp(const std::vector<LoadedObject>& objects) {
  const std::string choice = setting("WAITSCOPE_LIBGOMP");
  if (choice == "keep") return "libgomp was kept because WAITSCOPE_LIBGOMP or --libgomp says so.";
  if (std::ranges::any_of(objects, is_openmp_runtime_with_ompt, &LoadedObject::soname)) {
    return "libgomp was kept because the program also has an OpenMP runtime of LLVM's or Intel's. "
           "Link all its parts with that one.";
  }
  if (choice != "replace" && std::ranges::count(objects, kLibgomp, &LoadedObject::soname) == 0) {
    return "libgomp was loaded after the program had started, too late to check that libomp can "
           "stand in for it. To use libomp anyway, set WAITSCOPE_LIBGOMP=replace.";
  }
  const std::string unserved = first_unserved_entry(objects);
  if (unserved.empty()) return "";
  return "libgomp was kept because " + unserved +
         ", which libomp does not fully provide. Build with clang to measure OpenMP.";
}

void translate_libgomp_settings() {
  translate_binding();
  translate_stack_size();
  set_default("OMP_SCHEDULE", "dynamic,1");
  // libomp would print remarks, such as that omp_set_nested is deprecated.
  set_default("KMP_WARNINGS", "off");
}

}  // namespace waitscope::startup
