#include "runtime/reporter.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>

#include "aggregator/record/modules.h"
#include "support/file.h"
#include "support/log.h"

namespace waitscope::runtime {
namespace {

struct Request {
  std::vector<char*> arguments;
  std::vector<char*> environment;
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
};

std::string command_path() {
  const record::Module* self = record::find_module(reinterpret_cast<std::uintptr_t>(&command_path));
  std::array<char, PATH_MAX> resolved;
  if (self == nullptr || realpath(self->path, resolved.data()) == nullptr)
    throw_errno("cannot find the library");
  const std::string library = resolved.data();
  return library.substr(0, library.rfind('/')) + "/../bin/waitscope";
}

std::vector<char*> environment_without_tools() {
  std::vector<char*> kept;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("LD_PRELOAD=")) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

int spawn_and_wait(void* argument) {
  const Request& request = *static_cast<Request*>(argument);
  signal(SIGCHLD, SIG_DFL);
  pid_t reporter = 0;
  int status = 1;
  if (posix_spawn(&reporter, request.arguments[0], &request.actions, &request.attributes,
                  request.arguments.data(), request.environment.data()) == 0) {
    waitpid(reporter, &status, 0);
  }
  return status == 0 ? 0 : 1;
}

// A go-between that ends with no signal is the reporter's parent, so the program's SIGCHLD handler
// and its wait() never see a child that it did not start.
bool run_unseen(Request& request) {
  std::vector<std::byte> stack(256 << 10);
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const pid_t go_between =
      clone(spawn_and_wait, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &request);
  int status = 1;
  if (go_between > 0) waitpid(go_between, &status, __WCLONE);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return status == 0;
}

}  // namespace

bool run_reporter(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), command_path());
  Request request{.environment = environment_without_tools()};
  for (std::string& argument : arguments) request.arguments.push_back(argument.data());
  request.arguments.push_back(nullptr);

  posix_spawn_file_actions_init(&request.actions);
  posix_spawn_file_actions_addclosefrom_np(&request.actions, STDERR_FILENO + 1);
  posix_spawn_file_actions_addopen(&request.actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&request.actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  if (!log::standard_error_is_intact()) {
    posix_spawn_file_actions_adddup2(&request.actions, STDOUT_FILENO, STDERR_FILENO);
  }
  // A closed pipe or a file size limit must fail one write, not the whole report.
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
  posix_spawnattr_init(&request.attributes);
  posix_spawnattr_setsigmask(&request.attributes, &blocked);
  posix_spawnattr_setflags(&request.attributes, POSIX_SPAWN_SETSIGMASK);

  const bool succeeded = run_unseen(request);
  posix_spawnattr_destroy(&request.attributes);
  posix_spawn_file_actions_destroy(&request.actions);
  return succeeded;
}

}  // namespace waitscope::runtime
