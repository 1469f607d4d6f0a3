#include "runtime/process.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <ctime>

#include "support/clock.h"
#include "support/file.h"
#include "support/system/kernel_files.h"
#include "support/words.h"

namespace waitscope::runtime {
namespace {

constexpr std::size_t kMostCommandBytes = 4096;

std::string read_link(const std::string& path) {
  std::array<char, PATH_MAX> target;
  const ssize_t length = readlink(path.c_str(), target.data(), target.size());
  return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

std::string read_process_file(pid_t process, const char* name) {
  return read_kernel_file(fmt::format("/proc/{}/{}", process, name));
}

std::string executable_of(pid_t process) { return read_link(fmt::format("/proc/{}/exe", process)); }

std::vector<std::string> arguments_of(pid_t process) {
  return split(read_process_file(process, "cmdline"), {"\0", 1});
}

pid_t parent_of(pid_t process) {
  return static_cast<pid_t>(
      number_after(read_process_file(process, "status"), "\nPPid:").value_or(0));
}

bool has_the_tool(pid_t process) {
  return read_process_file(process, "maps").find("/libwaitscope") != std::string::npos;
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace

Process::Process()
    : executable(executable_of(getpid())),
      working_directory(read_link("/proc/self/cwd")),
      start_unix_ns(clock::unix_ns()) {
  const std::vector<std::string> arguments = arguments_of(getpid());
  program = base_name(arguments.empty() ? executable : arguments.front());
  for (const std::string& argument : arguments) command += (command.empty() ? "" : " ") + argument;
  command.resize(std::min(command.size(), kMostCommandBytes));
}

bool only_starts_others(const std::string& executable) {
  static constexpr std::array<std::string_view, 33> kNames = {
      "sh",         "bash",    "dash",     "zsh",     "ksh",     "csh",
      "tcsh",       "fish",    "busybox",  "env",     "time",    "timeout",
      "nice",       "nohup",   "stdbuf",   "setsid",  "taskset", "numactl",
      "hwloc-bind", "xargs",   "make",     "mpiexec", "mpirun",  "hydra_pmi_proxy",
      "srun",       "orterun", "orted",    "prte",    "prterun", "prted",
      "ssh",        "gdb",     "waitscope"};
  const std::string_view name = base_name(executable);
  const bool is_hydra = name.starts_with("mpiexec.") || name.starts_with("mpirun.");
  return is_hydra || std::ranges::find(kNames, name) != kNames.end();
}

bool is_the_program(const Process& process, bool uses_openmp) {
  bool has_script_above = false;
  for (pid_t above = getppid(); above > 1 && has_the_tool(above); above = parent_of(above)) {
    if (!only_starts_others(executable_of(above))) return false;
    has_script_above = true;
  }
  const bool is_system_command = process.executable.starts_with("/usr/bin/") ||
                                 process.executable.starts_with("/bin/") ||
                                 process.executable.starts_with("/usr/sbin/");
  return !has_script_above || !is_system_command || uses_openmp || cpu_seconds() >= 1;
}

std::uint32_t launched_processes() {
  for (const char* variable : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(variable)) return std::strtoul(value, nullptr, 10);
  }
  return 0;
}

std::string launcher_job_key() {
  if (const char* name = std::getenv("PMIX_NAMESPACE")) return name;
  // Every proxy of a Hydra job is told the same port, at which mpiexec listens.
  for (pid_t above = getppid(); above > 1; above = parent_of(above)) {
    const std::vector<std::string> arguments = arguments_of(above);
    std::string key;
    for (std::size_t i = 1; i < arguments.size(); ++i) {
      if (arguments[i - 1] == "--control-port" || arguments[i - 1] == "--pgid") key += arguments[i];
    }
    if (!key.empty()) return key;
  }
  const char* job = std::getenv("SLURM_JOB_ID");
  const char* step = std::getenv("SLURM_STEP_ID");
  return job != nullptr && step != nullptr ? fmt::format("{}.{}", job, step) : "";
}

}  // namespace waitscope::runtime
