#include <unistd.h>

#include <algorithm>
#include <memory>
#include <string>

#include "mpit_plugin/calls/handlers.h"
#include "mpit_plugin/library.h"
#include "support/contain.h"
#include "support/words.h"

// Spawned processes get the launcher's environment, not their parent's, and so would lack a tool
// that `waitscope run` attached. They are started through env(1) with the variables that attach it.
namespace waitscope::mpi {
namespace {

bool attaches_tool(std::string_view entry) {
  const auto names = {"LD_PRELOAD=", "LD_LIBRARY_PATH=", "OMP_TOOL_LIBRARIES=", "WAITSCOPE_"};
  return std::ranges::any_of(names, [&](const char* name) { return entry.starts_with(name); });
}

bool has_key(MPI_Info info, const char* key) {
  int length = 0;
  int is_there = 0;
  if (info != MPI_INFO_NULL) PMPI(Info_get_valuelen)(info, key, &length, &is_there);
  return is_there != 0;
}

// Empty unless it is sure that env will start what MPI would have started.
std::string locate(const std::string& command, MPI_Info info) {
  if (command.find('=') != command.npos || has_key(info, "host")) return {};
  if (!command.starts_with('/') && (has_key(info, "wdir") || has_key(info, "path"))) return {};
  const auto runs = [](const std::string& path) { return access(path.c_str(), X_OK) == 0; };
  if (command.find('/') != command.npos) return runs(command) ? command : "";
  const char* search_path = std::getenv("PATH");
  for (const std::string& directory : split(search_path == nullptr ? "" : search_path, ":")) {
    if (runs(directory + "/" + command)) return command;
  }
  return runs(command) ? "./" + command : "";
}

class Launches {
 public:
  // False if the command must be left as it is.
  bool add(const char* command, char** arguments, MPI_Info info) {
    std::vector<const char*>& list = lists_.emplace_back();
    const std::string& path =
        *paths_.emplace_back(std::make_unique<std::string>(locate(command, info)));
    if (path.empty()) {
      runtime::notice("mpi-spawn", std::string("The spawned program ") + command +
                                       " is profiled only if it is linked with Waitscope.");
      return false;
    }
    commands.push_back("/usr/bin/env");
    for (char** entry = environ; *entry != nullptr; ++entry) {
      if (attaches_tool(*entry)) list.push_back(*entry);
    }
    list.push_back(path.c_str());
    while (arguments != nullptr && *arguments != nullptr) list.push_back(*arguments++);
    list.push_back(nullptr);
    argument_lists.push_back(list.data());
    return true;
  }

  std::vector<const char*> commands;
  std::vector<const char**> argument_lists;

 private:
  std::vector<std::unique_ptr<std::string>> paths_;
  std::vector<std::vector<const char*>> lists_;
};

// The commands mean something at the root only, and there at the first door only.
template <typename Prepare>
void prepare_at_root(const Call& call, int root, MPI_Comm comm, Prepare prepare) {
  const record::Thread* thread = runtime::attached_thread();
  const Communicator* group = find_communicator(comm);
  const char* preloaded = std::getenv("LD_PRELOAD");
  if (thread == nullptr || profile::is_mpi(thread->current().kind) || call.door == Door::kQmpi ||
      group == nullptr || group->rank != root || preloaded == nullptr ||
      std::string_view(preloaded).find("libwaitscope") == std::string_view::npos) {
    return;
  }
  const record::ToolScope scope;
  contain("attaching to spawned processes", prepare);
}

}  // namespace

Word spawn(Call& call, Word& command, Word& arguments, MPI_Info info, int root, MPI_Comm comm,
           const MPI_Comm* made) {
  Launches launches;
  prepare_at_root(call, root, comm, [&] {
    if (command == 0 || !launches.add(as<const char*>(command), as<char**>(arguments), info))
      return;
    command = word_of(launches.commands[0]);
    arguments = word_of(launches.argument_lists[0]);
  });
  return join_communicator(call, 0, made, Peers::kOutside);
}

Word spawn_multiple(Call& call, int count, Word& commands, Word& arguments, const MPI_Info* infos,
                    int root, MPI_Comm comm, const MPI_Comm* made) {
  Launches launches;
  prepare_at_root(call, root, comm, [&] {
    if (commands == 0 || infos == nullptr) return;
    for (int i = 0; i < count; ++i) {
      char** own_arguments = arguments == 0 ? nullptr : as<char***>(arguments)[i];
      // They make one world, so all get the tool or none does.
      if (!launches.add(as<char**>(commands)[i], own_arguments, infos[i])) return;
    }
    commands = word_of(launches.commands.data());
    arguments = word_of(launches.argument_lists.data());
  });
  return join_communicator(call, 0, made, Peers::kOutside);
}

}  // namespace waitscope::mpi
