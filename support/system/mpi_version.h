#pragma once

#include <string>
#include <string_view>

#include "support/words.h"

namespace waitscope {

// "MPICH 4.0.2", from what MPI_Get_library_version gives.
inline std::string short_mpi_version(std::string_view text) {
  std::string version;
  for (const std::string& word : split(text.substr(0, text.find_first_of(",\n")), " \t")) {
    if (word != "Version:") version += (version.empty() ? "" : " ") + word;
  }
  return version;
}

}  // namespace waitscope
