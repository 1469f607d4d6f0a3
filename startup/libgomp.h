#pragma once

#include <string>
#include <vector>

#include "startup/loaded_objects.h"

// GCC's libgomp has no OMPT, so libomp stands in for it where that is safe.
namespace waitscope::startup {

// Why this process must stay as it is, in whole sentences; empty if libomp is to stand in.
std::string reason_to_keep_libgomp(const std::vector<LoadedObject>& objects);

// Sets the variables with which libomp does what libgomp would have done. It may run
// libgomp's constructor, so the process has to start again afterwards.
void translate_libgomp_settings();

}  // namespace waitscope::startup
