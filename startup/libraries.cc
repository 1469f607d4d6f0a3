#include "startup/libraries.h"

namespace waitscope::startup {

MpiAbi mpi_abi_of(std::string_view soname) {
  if (soname == "libmpi.so.40") return MpiAbi::kOpenMpi;
  const bool is_mpich = soname == "libmpi.so.12" || soname == "libmpich.so.12" ||
                        (soname.starts_with("libmpi_") && soname.ends_with(".so.12"));  // Cray's.
  return is_mpich ? MpiAbi::kMpich : MpiAbi::kNone;
}

const char* tool_library_for(MpiAbi abi) {
  return abi == MpiAbi::kOpenMpi ? "libwaitscope-openmpi.so" : "libwaitscope.so";
}

bool is_tool_library(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path == tool_library_for(MpiAbi::kMpich) || path == tool_library_for(MpiAbi::kOpenMpi);
}

bool is_openmp_runtime_with_ompt(std::string_view soname) {
  return soname.starts_with("libomp.so") || soname.starts_with("libiomp5.so");
}

std::string first_unserved(const std::vector<std::string>& entries) {
  // One text and no array of pointers, which the loader would relocate in every process.
  constexpr std::string_view kServed =
#include "startup/stand_in/served_entries.inc"
      ;
  for (const std::string& entry : entries) {
    if (kServed.find(" " + entry + " ") == kServed.npos) return entry.substr(0, entry.find('@'));
  }
  return "";
}

}  // namespace waitscope::startup
