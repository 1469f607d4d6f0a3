#pragma once

#include <map>
#include <string>

#include "aggregator/profile/profile.h"
#include "tests/harness/launch.h"

namespace waitscope::test {

// By the names of tests/programs/mpi/expected.h, such as "MPI_Send.sent" and "0>1.messages".
using Figures = std::map<std::string, double>;

// Also checks that the senders' matrix is the receivers', if every rank is there.
Figures figures_in(const std::string& directory);

// The profile must show all that the program expected, and no other bytes or messages.
void check_expected(const Run& run);

// The path of a program of tests/programs/mpi.
std::string mpi_program(const std::string& source, const std::string& flags = "");

}  // namespace waitscope::test
