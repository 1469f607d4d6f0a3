#pragma once

#include <fmt/core.h>

#include "tests/harness/json.h"
#include "tests/harness/launch.h"

namespace waitscope::test {

// Installs the product and then moves it, as a user may.
inline std::string install_as(const std::string& name) {
  const std::string directory = scratch_directory();
  shell_or_throw(fmt::format("./install_product {0}/first && mv {0}/first {0}/{1}",
                             quoted(directory), quoted(name)));
  return directory + "/" + name;
}

inline const std::string& installation() {
  static const std::string prefix = install_as("moved");
  return prefix;
}

inline std::string link_flags() {
  return fmt::format(
      "-Wl,--as-needed $(PKG_CONFIG_PATH={}/lib/pkgconfig pkg-config --libs waitscope)",
      installation());
}

// Like launch_or_throw, but with the installed product.
inline Run launch_installed(Launch how, const std::string& prefix = installation()) {
  if (how.attach == Attach::kRun) {
    how.command = quoted(prefix + "/bin/waitscope") + " run " + how.command;
  } else if (how.attach == Attach::kLinked) {
    how.environment += " OMP_TOOL_LIBRARIES=" + quoted(prefix + "/lib/libwaitscope.so");
  }
  how.attach = Attach::kNone;
  return launch_or_throw(how);
}

inline double visits_of(const Json& report, const std::string& region) {
  return report["regions"].where("name", region).sum("visits");
}

}  // namespace waitscope::test
