#include "support/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "support/clock.h"

namespace waitscope {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

namespace {

Descriptor open_as(const std::string& shown, const std::string& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file) throw_errno("cannot open " + shown);
  // In a program that has closed a standard stream, its stray output must not land in our file.
  if (file.get() <= STDERR_FILENO) file = Descriptor(fcntl(file.get(), F_DUPFD_CLOEXEC, 3));
  if (!file) throw_errno("cannot open " + shown);
  return file;
}

}  // namespace

Descriptor open_file(const std::string& path, int flags) { return open_as(path, path, flags); }

bool write_all(int descriptor, std::string_view bytes) {
  sigset_t fatal, previous;
  sigemptyset(&fatal);
  sigaddset(&fatal, SIGPIPE);
  sigaddset(&fatal, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &fatal, &previous);
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) break;
    if (written > 0) bytes.remove_prefix(written);
  }
  const int cause = errno;
  const timespec at_once{};
  if (!bytes.empty() && (cause == EPIPE || cause == EFBIG)) sigtimedwait(&fatal, nullptr, &at_once);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  errno = cause;
  return bytes.empty();
}

std::string read_file(const std::string& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  std::string bytes;
  std::array<char, 4096> piece;
  while (const ssize_t length = read(file.get(), piece.data(), piece.size())) {
    if (length < 0 && errno != EINTR) throw_errno("cannot read " + path);
    if (length > 0) bytes.append(piece.data(), length);
  }
  return bytes;
}

PendingFile::PendingFile(std::string path)
    : path_(std::move(path)),
      pending_path_(fmt::format("{}.{:x}.pending", path_, clock::unix_ns())),
      file_(open_as(path_, pending_path_, O_RDWR | O_CREAT | O_EXCL)) {}

PendingFile::~PendingFile() {
  if (!pending_path_.empty()) unlink(pending_path_.c_str());
}

void PendingFile::write(std::string_view bytes) {
  if (!write_all(file_.get(), bytes)) throw_errno("cannot write " + path_);
}

void PendingFile::commit() {
  // Network file systems report a full disk only when a descriptor is closed.
  const int copy = dup(file_.get());
  if ((copy >= 0 && close(copy) != 0) || rename(pending_path_.c_str(), path_.c_str()) != 0) {
    throw_errno("cannot write " + path_);
  }
  pending_path_.clear();
}

void write_file(const std::string& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.commit();
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace waitscope
