#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/attach/program_file.h"
#include "cli/doctor/checks.h"
#include "startup/libraries.h"
#include "support/system/mpi_version.h"

// MPI is loaded but never started, since that can hang outside a job.
namespace waitscope::cli {
namespace {

using startup::MpiAbi;

void* load(const std::string& path) { return dlopen(path.c_str(), RTLD_LAZY); }

// The MPI of the mpiexec on the PATH, or failing that any that the loader finds.
Library default_mpi() {
  std::array<std::string, 3> sonames = {"libmpich.so.12", "libmpi.so.12", "libmpi.so.40"};
  if (const std::string found = find_program("mpiexec"); !found.empty()) {
    const std::filesystem::path launcher = std::filesystem::canonical(found);
    if (launcher.filename().string().find("rte") != std::string::npos)
      std::ranges::reverse(sonames);
    for (const std::string& soname : sonames) {
      const std::filesystem::path beside = launcher.parent_path().parent_path() / "lib" / soname;
      if (std::filesystem::exists(beside)) return {soname, beside};
    }
  }
  for (const std::string& soname : sonames) {
    if (load(soname) != nullptr) return {soname, soname};
  }
  return {};
}

// MPICH's tells how it was configured.
std::string version_text(void* mpi) {
  std::string text(1 << 16, '\0');
  int length = 0;
  const auto get = reinterpret_cast<int (*)(char*, int*)>(dlsym(mpi, "PMPI_Get_library_version"));
  return get != nullptr && get(text.data(), &length) == 0 ? text.c_str() : "";
}

Check check_qmpi(void* mpi) {
  using Start = void (*)(int);
  const auto add_tool =
      reinterpret_cast<int (*)(const char*, Start)>(dlsym(mpi, "QMPI_Register_tool_name"));
  if (add_tool != nullptr && add_tool("waitscope", [](int) {}) == 0) {
    return {"QMPI", "built in; used in PMPI's place if MPIR_CVAR_QMPI_TOOL_LIST names waitscope"};
  }
  return {"QMPI", "not in this MPI; PMPI gives the same profile",
          "Only to chain with other QMPI tools: build MPICH with --enable-qmpi."};
}

Check check_mpi_t(MpiAbi abi, const std::string& version) {
  if (abi == MpiAbi::kOpenMpi)
    return {"MPI_T", "control variables, and queue lengths with pml ob1"};
  const bool has_variables = version.find("--enable-mpit-pvars") != std::string::npos &&
                             version.find("--enable-mpit-pvars=no") == std::string::npos;
  if (has_variables) return {"MPI_T", "control variables and performance variables"};
  return {"MPI_T", "control variables only: it was not built with performance variables",
          "For queue lengths, build MPICH with --enable-mpit-pvars=all --enable-mpit-events=yes."};
}

void check_library(const Library& library, Checks& checks) {
  const MpiAbi abi = startup::mpi_abi_of(library.soname);
  if (abi == MpiAbi::kNone) {
    checks.push_back({"MPI", library.soname + " has an ABI that Waitscope does not serve",
                      "Build with Open MPI 4, or with an MPI that has MPICH's ABI."});
    return;
  }
  void* mpi = library.path.empty() ? nullptr : load(library.path);
  const std::string version = mpi == nullptr ? "" : version_text(mpi);
  checks.push_back(
      {"MPI",
       fmt::format("{} ({}), with {}'s ABI, served by {}",
                   version.empty() ? "unknown version" : short_mpi_version(version), library.soname,
                   abi == MpiAbi::kMpich ? "MPICH" : "Open MPI", startup::tool_library_for(abi))});
  if (mpi == nullptr) return;
  checks.push_back(check_qmpi(mpi));
  checks.push_back(check_mpi_t(abi, version));
}

}  // namespace

void check_mpi(const Subject& subject, Checks& checks) {
  const auto linked = std::ranges::find_if(subject.libraries, [](const Library& library) {
    return startup::mpi_abi_of(library.soname) != MpiAbi::kNone ||
           library.soname.starts_with("libmpi.so");
  });
  if (linked != subject.libraries.end()) return check_library(*linked, checks);
  if (!subject.path.empty()) {
    checks.push_back({"MPI", "not linked; one that is loaded later is measured too"});
  } else if (const Library found = default_mpi(); !found.soname.empty()) {
    check_library(found, checks);
  } else {
    checks.push_back({"MPI", "none found", "Install MPICH or Open MPI, or load its module."});
  }
}

}  // namespace waitscope::cli
