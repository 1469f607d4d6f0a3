#include "probes/io/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <string_view>

#include "aggregator/record/per_thread.h"
#include "aggregator/record/tool_scope.h"

namespace waitscope::probes::io {
namespace {

using profile::FileKind;

constexpr std::size_t kMostPaths = 2000;
constexpr std::size_t kMostPathsAndPatterns = 3000;

constexpr File kStandardStreams[] = {describe_file("(standard input)", FileKind::kStream),
                                     describe_file("(standard output)", FileKind::kStream),
                                     describe_file("(standard error)", FileKind::kStream)};
constexpr File kPipes = describe_file("(pipes)", FileKind::kStream);
constexpr File kSockets = describe_file("(sockets)", FileKind::kStream);
constexpr File kEvents = describe_file("(event descriptors)", FileKind::kStream);

constinit std::array<std::atomic<const File*>, 4096> files_by_path{};
constinit std::atomic<std::size_t> path_count{0};
constinit pid_t own_process = 0;

// Too large for the small stacks that some threads have.
struct PathRoom {
  std::array<char, PATH_MAX> text;
};

const File* make_file(record::Arena& arena, std::string_view path, FileKind kind) {
  auto* text = static_cast<char*>(arena.allocate(path.size() + 1, record::Need::kDetail));
  if (text == nullptr) return nullptr;
  path.copy(text, path.size());
  return arena.make<File>(record::Need::kDetail, describe_file(text, kind));
}

// Null if it is new and `limit` names are known.
const File* intern(record::Arena& arena, std::string_view path, FileKind kind, std::size_t limit) {
  const Id id = id_of(path);
  for (std::size_t probe = 0; probe < files_by_path.size(); ++probe) {
    auto& place = files_by_path[(id + probe) % files_by_path.size()];
    const File* known = place.load();
    if (known == nullptr) {
      const File* fresh = path_count < limit ? make_file(arena, path, kind) : nullptr;
      if (fresh == nullptr) return nullptr;
      ++path_count;
      if (place.compare_exchange_strong(known, fresh)) return fresh;
    }
    if (known->id == id) return known;
  }
  return nullptr;
}

std::string_view with_stars_for_numbers(char* path, std::size_t length) {
  std::replace_if(
      path, path + length, [](char letter) { return letter >= '0' && letter <= '9'; }, '*');
  return {path,
          std::unique(path, path + length, [](char a, char b) { return a == '*' && b == a; })};
}

const File& by_path(record::Thread& thread, int descriptor, bool is_file) {
  PathRoom* room = record::PerThread<PathRoom>::get(thread);
  std::array<char, 40> link{"/proc/thread-self/fd/"};
  std::to_chars(std::ranges::find(link, '\0'), &link.back(), descriptor);
  const ssize_t length = room ? readlink(link.data(), room->text.data(), room->text.size()) : -1;
  if (length <= 0) return kOtherFiles;
  const std::string_view path(room->text.data(), length);
  if (path.starts_with("anon_inode:")) return kEvents;
  const bool is_system = path.starts_with("/proc/") || path.starts_with("/sys/");
  const FileKind kind = is_system ? FileKind::kSystem
                        : is_file ? FileKind::kFile
                                  : FileKind::kStream;
  const File* file = intern(thread.arena(), path, kind, kMostPaths);
  if (file == nullptr) {
    file = intern(thread.arena(), with_stars_for_numbers(room->text.data(), length),
                  is_system ? kind : FileKind::kManyFiles, kMostPathsAndPatterns);
  }
  return file != nullptr ? *file : kOtherFiles;
}

const File& identify(record::Thread& thread, int descriptor, mode_t mode) {
  const bool is_file = S_ISREG(mode) || S_ISDIR(mode) || S_ISBLK(mode);
  if (!is_file && descriptor <= STDERR_FILENO) return kStandardStreams[descriptor];
  if (S_ISFIFO(mode)) return kPipes;
  if (S_ISSOCK(mode)) return kSockets;
  return by_path(thread, descriptor, is_file);
}

}  // namespace

const File& look_up_file(record::Thread& thread, int descriptor) {
  if (descriptor < 0) return kNotOpen;
  const record::ToolScope scope;
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return kNotOpen;
  const File& file = identify(thread, descriptor, status.st_mode);
  // The child of a vfork shares this memory, but not the descriptors.
  if (static_cast<std::size_t>(descriptor) < files_by_descriptor.size() &&
      getpid() == own_process) {
    files_by_descriptor[descriptor].store(&file, std::memory_order_release);
  }
  return file;
}

void forget_descriptors(unsigned first, unsigned last) {
  for (std::size_t i = first; i <= last && i < files_by_descriptor.size(); ++i) {
    if (files_by_descriptor[i].load() != nullptr) files_by_descriptor[i].store(nullptr);
  }
}

void start_files() { own_process = getpid(); }
bool folded_file_names() { return path_count > kMostPaths; }

}  // namespace waitscope::probes::io
