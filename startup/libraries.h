#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the libraries of a program are, by their sonames, and which of ours go with them.
namespace waitscope::startup {

enum class MpiAbi { kNone, kMpich, kOpenMpi };

MpiAbi mpi_abi_of(std::string_view soname);
// The file of lib/ whose MPI layer serves the ABI.
const char* tool_library_for(MpiAbi abi);
bool is_tool_library(std::string_view path);

inline constexpr const char* kStartLibrary = "libwaitscope-start.so";
inline constexpr std::string_view kLibgomp = "libgomp.so.1";

// LLVM's or Intel's runtime.
bool is_openmp_runtime_with_ompt(std::string_view soname);

// Of entries of libgomp, given as NAME@VERSION, the name of the first that libomp does not fully
// implement; empty if there is none.
std::string first_unserved(const std::vector<std::string>& entries);

}  // namespace waitscope::startup
