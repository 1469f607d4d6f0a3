#include "startup/libgomp.h"

#include <algorithm>

#include "startup/libraries.h"
#include "startup/setting.h"

namespace waitscope::startup {
namespace {

std::string first_unserved_need(const std::vector<LoadedObject>& objects) {
  for (const LoadedObject& object : objects) {
    const std::string entry = first_unserved(object.imports_from(kLibgomp));
    if (entry.empty()) continue;
    return std::string(object.path().empty() ? "the program" : object.path()) + " needs " + entry;
  }
  return "";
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
  if (setting("OMP_CANCELLATION") == "true") {
    return "libgomp was kept because OMP_CANCELLATION is on, and GCC's cancelled loops can hang on "
           "libomp. Build with clang to measure OpenMP.";
  }
  const std::string unserved = first_unserved_need(objects);
  if (unserved.empty()) return "";
  return "libgomp was kept because " + unserved +
         ", which libomp does not fully provide. Build with clang to measure OpenMP.";
}

}  // namespace waitscope::startup
