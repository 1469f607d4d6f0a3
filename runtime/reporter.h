#pragma once

#include <string>
#include <vector>

namespace waitscope::runtime {

// Runs the `waitscope` command that is installed beside this library, and waits for it. As a
// process of its own, it can neither crash the program nor bring libraries into it.
// Says whether it succeeded.
bool run_reporter(std::vector<std::string> arguments);

}  // namespace waitscope::runtime
