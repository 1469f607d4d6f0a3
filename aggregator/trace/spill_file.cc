#include "aggregator/trace/spill_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <stdexcept>

#include "aggregator/trace/handover.h"

namespace waitscope::trace {
namespace {

constexpr std::uint64_t kReserveBytes = 32 << 20;

int open_nameless(const std::string& directory) {
  // O_TMPFILE is missing on the file systems of clusters.
  const std::string path =
      fmt::format("{}/.waitscope-trace-{}-{}", directory, getpid(), clock::unix_ns());
  const Descriptor file = open_file(path, O_RDWR | O_CREAT | O_EXCL);
  unlink(path.c_str());
  return fcntl(file.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

}  // namespace

void write_chunk(int descriptor, std::uint32_t stream, std::span<const record::notes::Word> words) {
  const ChunkHeader header{stream, static_cast<std::uint32_t>(words.size())};
  if (!write_all(descriptor, {reinterpret_cast<const char*>(&header), sizeof header}) ||
      !write_all(descriptor, {reinterpret_cast<const char*>(words.data()), words.size_bytes()})) {
    throw_errno("cannot write it");
  }
}

SpillFile::SpillFile(const std::string& directory) : descriptor_(open_nameless(directory)) {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw_errno("cannot open a file in " + directory);
  device_ = status.st_dev;
  inode_ = status.st_ino;
}

int SpillFile::descriptor() const {
  // The program's next file may get the inode as well as the number, but hardly the size too.
  struct stat status{};
  const bool is_ours = fstat(descriptor_, &status) == 0 && status.st_dev == device_ &&
                       status.st_ino == inode_ &&
                       static_cast<std::uint64_t>(status.st_size) == size_;
  return is_ours ? descriptor_ : -1;
}

bool SpillFile::is_whole() const { return !was_shortened_ && descriptor() >= 0; }

void SpillFile::check_room(std::uint64_t bytes, std::uint32_t ranks) {
  struct statvfs disk{};
  if (fstatvfs(descriptor_, &disk) != 0 || disk.f_blocks == 0) return;
  const std::uint64_t free_bytes = disk.f_bavail * disk.f_frsize;
  if (size_ == 0) first_free_bytes_ = free_bytes;
  // The other ranks may be writing far less than this one, which then shows in the free space.
  const bool is_filling =
      free_bytes < first_free_bytes_ / 3 * 2 && free_bytes < kReserveBytes + 2 * size_ * ranks;
  if (is_filling || free_bytes < kReserveBytes + bytes) {
    throw std::runtime_error("the disk is nearly full");
  }
}

void SpillFile::add(std::uint32_t stream, std::span<const record::notes::Word> words,
                    std::uint32_t ranks) {
  if (descriptor() < 0) throw std::runtime_error("the program closed its file");
  check_room(words.size_bytes(), ranks);
  try {
    write_chunk(descriptor_, stream, words);
    size_ += sizeof(ChunkHeader) + words.size_bytes();
  } catch (const std::exception&) {
    // A quota gives no warning, so room is given back for the program and the profile.
    was_shortened_ = size_ > 0;
    size_ /= 3;
    if (ftruncate(descriptor_, static_cast<off_t>(size_)) != 0) was_shortened_ = true;
    throw;
  }
}

}  // namespace waitscope::trace
