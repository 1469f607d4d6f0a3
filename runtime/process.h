#pragma once

#include <cstdint>
#include <string>

// What this process is, among those that inherit the preloaded library.
namespace waitscope::runtime {

struct Process {
  Process();

  std::string executable;
  std::string program;
  std::string command;
  std::string working_directory;
  std::uint64_t start_unix_ns;
};

// Shells, launchers and commands such as `env`, whose only job is to start the program.
bool only_starts_others(const std::string& executable);

// For a process that has not used MPI: whether it is the program, not one that the program ran
// with system() or a small utility of a start-up script.
bool is_the_program(const Process& process, bool uses_openmp);

// How many processes a launcher says that it started, or 0.
std::uint32_t launched_processes();

// The same text in all ranks of a job, found with no traffic; empty if the launcher is unknown.
std::string launcher_job_key();

}  // namespace waitscope::runtime
