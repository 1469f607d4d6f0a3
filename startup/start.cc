// This library's constructor runs before every other one, libc's included. The loader has by then
// found the program's real libraries, wherever a script or a search path put them, and none of
// their code has run. So if other preloads would serve better, the process can start again with
// them and nobody can tell.
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <stdexcept>

#include "startup/libgomp.h"
#include "startup/libraries.h"
#include "startup/preload.h"
#include "startup/setting.h"
#include "support/interpose.h"

extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_init();
extern "C" [[gnu::weak, gnu::visibility("default")]] void __msan_init();

namespace waitscope::startup {
namespace {

constexpr std::string_view kStandIn = "/waitscope/libgomp-stand-in.so";

constinit const char* libgomp_note =
    "libomp could not be put in libgomp's place, because the process could not be started again "
    "with it. Start the program directly, with no loader, emulator or sanitizer.";

std::string own_directory() {
  Dl_info self{};
  std::array<char, PATH_MAX> path;
  if (dladdr(&libgomp_note, &self) == 0 || realpath(self.dli_fname, path.data()) == nullptr) {
    throw std::runtime_error("cannot find the tool's directory");
  }
  return preloadable_directory({path.data(), std::strrchr(path.data(), '/')});
}

// The program's children have other libraries, and decide for themselves.
void take_stand_in_out_of_preload() {
  const char* list = std::getenv("LD_PRELOAD");
  const char* end = list == nullptr ? nullptr : strchrnul(list, ':');
  if (!std::string_view(list, end).ends_with(kStandIn)) return;
  if (*end == '\0') {
    unsetenv("LD_PRELOAD");
  } else {
    setenv("LD_PRELOAD", end + 1, 1);
  }
}

// Whether libomp is yet to be put in.
bool decide_on_libgomp(const std::vector<LoadedObject>& objects) {
  if (std::ranges::any_of(objects,
                          [](auto& object) { return object.path().ends_with(kStandIn); })) {
    libgomp_note =
        "LLVM's libomp stood in for GCC's libgomp, which cannot be measured. To keep libgomp, set "
        "WAITSCOPE_LIBGOMP=keep.";
    take_stand_in_out_of_preload();
    return false;
  }
  const std::string reason = reason_to_keep_libgomp(objects);
  if (!reason.empty()) libgomp_note = strdup(reason.c_str());
  return reason.empty();
}

// The build of the tool that is yet to be put ahead of the program's MPI, or null.
const char* missing_tool_library(const std::vector<LoadedObject>& objects) {
  const auto mpi = std::ranges::find_if(
      objects, [](auto& object) { return mpi_abi_of(object.soname()) != MpiAbi::kNone; });
  const std::string choice = setting("WAITSCOPE_MPI");
  if (mpi == objects.end() || choice == "mpich" || choice == "openmpi") return nullptr;
  const char* wanted = tool_library_for(mpi_abi_of(mpi->soname()));
  const auto tool = std::ranges::find_if(objects, is_tool_library, &LoadedObject::path);
  return tool < mpi && tool->path().ends_with(wanted) ? nullptr : wanted;
}

// Under Valgrind, or a loader that was run by name, the executable is not what was started.
bool can_start_again(const std::vector<LoadedObject>& objects) {
  return getauxval(AT_BASE) != 0 && getauxval(AT_SECURE) == 0 &&
         std::ranges::none_of(objects, [](auto& object) {
           return object.path().find("/vgpreload_") != std::string_view::npos;
         });
}

// The name that it was started by becomes the process's name, so keep that unless it is a script's.
std::string executable() {
  const char* started = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  struct stat named{}, running{};
  if (stat(started, &named) == 0 && stat("/proc/self/exe", &running) == 0 &&
      named.st_dev == running.st_dev && named.st_ino == running.st_ino) {
    return started;
  }
  std::array<char, PATH_MAX> path;
  return realpath("/proc/self/exe", path.data()) == nullptr ? "/proc/self/exe" : path.data();
}

// A library that is named and yet not loaded would fail again, for ever.
bool is_worth_trying(const std::string& library) {
  return !is_in_preload(library) && access(library.c_str(), R_OK) == 0;
}

void start_again_if_needed(char** arguments) {
  const std::vector<LoadedObject> objects = loaded_objects();
  const bool wants_libomp = decide_on_libgomp(objects);
  const char* tool = missing_tool_library(objects);
  if ((!wants_libomp && tool == nullptr) || !can_start_again(objects)) return;

  const std::string directory = own_directory();
  const std::string stand_in = directory + std::string(kStandIn);
  const bool changes_tool = tool != nullptr && is_worth_trying(directory + "/" + tool);
  const bool changes_openmp = wants_libomp && is_worth_trying(stand_in);
  if (changes_tool) preload_tool(directory + "/" + tool);
  if (changes_openmp) {
    preload(stand_in);
    translate_libgomp_settings();
  }
  if (changes_tool || changes_openmp) execv(executable().c_str(), arguments);
}

[[gnu::constructor]] void before_anything(int, char** arguments, char** environment) {
  // libc's constructor sets `environ`. Once that has run, the program's own code may have too.
  if (environ != nullptr || environment == nullptr) return;
  // These sanitizers' versions of libc's functions crash until the program has started them.
  if (__tsan_init != nullptr || __msan_init != nullptr) return;
  environ = environment;
  try {
    start_again_if_needed(arguments);
  } catch (const std::exception& error) {
    libgomp_note = strdup((std::string("libgomp was kept: ") + error.what() + ".").c_str());
  }
  errno = 0;
}

}  // namespace

// Whole sentences on what became of libgomp, for the report.
WAITSCOPE_EXPORT const char* waitscope_libgomp_note() { return libgomp_note; }

// GCC's AddressSanitizer otherwise refuses to start behind any other library.
WAITSCOPE_EXPORT const char* __asan_default_options() { return "verify_asan_link_order=0"; }

}  // namespace waitscope::startup
