#pragma once

namespace waitscope::papi {

// The releases that are looked for.
inline constexpr int kOldestMajor = 5;
inline constexpr int kNewestMajor = 9;
inline constexpr int kMostMinor = 7;

// A handle for dlsym. PAPI's state is global and PAPI_shutdown frees it, so the tool never shares
// it with the program, which may also load PAPI later. Throws std::runtime_error, with the remedy.
void* open_private_copy();

}  // namespace waitscope::papi
