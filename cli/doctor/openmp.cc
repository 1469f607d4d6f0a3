#include <algorithm>

#include "cli/attach/linkage.h"
#include "cli/doctor/checks.h"
#include "startup/libraries.h"
#include "startup/setting.h"

namespace waitscope::cli {
namespace {

// Empty if libomp serves the file.
std::string unserved_entry_of(const std::string& path) {
  const auto file = symbols::ElfFile::open(path);
  return file == nullptr ? "" : startup::first_unserved(imports_of(*file, startup::kLibgomp));
}

Check check_libgomp(const Subject& subject) {
  if (startup::setting("WAITSCOPE_LIBGOMP") == "keep") {
    return {"OpenMP", "GCC's libgomp, which cannot be measured", "Unset WAITSCOPE_LIBGOMP."};
  }
  std::vector<std::string> paths = {subject.path};
  for (const Library& library : subject.libraries) paths.push_back(library.path);
  for (const std::string& path : paths) {
    const std::string entry = unserved_entry_of(path);
    if (entry.empty()) continue;
    return {"OpenMP",
            "GCC's libgomp, which cannot be measured; libomp cannot stand in, as " +
                std::string(base_name(path)) + " needs " + entry,
            "Build it with clang."};
  }
  return {"OpenMP", "GCC's libgomp; libomp will stand in for it and be measured"};
}

Check check_runtime(const Subject& subject) {
  if (startup::setting("OMP_TOOL") == "disabled") {
    return {"OpenMP", "OMP_TOOL=disabled turns its measurement off", "Unset OMP_TOOL."};
  }
  if (subject.path.empty()) {
    return {"OpenMP", "LLVM's and Intel's runtimes are measured; libomp stands in for GCC's"};
  }
  const auto& libraries = subject.libraries;
  const bool has_libgomp = std::ranges::count(libraries, startup::kLibgomp, &Library::soname) > 0;
  const auto with_ompt =
      std::ranges::find_if(libraries, startup::is_openmp_runtime_with_ompt, &Library::soname);
  if (with_ompt == libraries.end()) {
    if (has_libgomp) return check_libgomp(subject);
    return {"OpenMP", "not linked; a libgomp that is loaded later needs WAITSCOPE_LIBGOMP=replace"};
  }
  if (!has_libgomp) return {"OpenMP", with_ompt->soname + ", measured through OMPT"};
  return {"OpenMP", "both " + with_ompt->soname + " and libgomp, which cannot be measured",
          "Link all parts of the program with " + with_ompt->soname + "."};
}

}  // namespace

void check_openmp(const Subject& subject, Checks& checks) {
  checks.push_back(check_runtime(subject));
}

}  // namespace waitscope::cli
