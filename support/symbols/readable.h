#pragma once

#include <string>
#include <string_view>

namespace waitscope::symbols {

// For an OpenMP body whose holder is unknown.
inline constexpr std::string_view kUnknownHolder = "(OpenMP body)";

// Whether a compiler made this function out of an OpenMP construct.
bool is_openmp_body(std::string_view linkage_name);

// Without a symbol version and the suffixes of a compiler's clones, such as .constprop.0.
std::string_view without_suffixes(std::string_view linkage_name);

// C++ with its parameters but no return type, Fortran as module::procedure, and an OpenMP body as
// the function that holds it.
std::string readable_name(std::string_view linkage_name);

}  // namespace waitscope::symbols
