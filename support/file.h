#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace waitscope {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// Throws a std::system_error for errno, reading "`action`: cause".
[[noreturn]] void throw_errno(const std::string& action);

// Opens with close-on-exec, or throws.
Descriptor open_file(const std::string& path, int flags);

// False, with errno set, on failure. A closed pipe or a file size limit fails the write without
// the signal that would end the program.
bool write_all(int descriptor, std::string_view bytes);

// Throws if the file cannot be read.
std::string read_file(const std::string& path);

// A file that appears under its name only once it is whole. Until then it has a name of its own,
// which is removed if commit() is never reached.
class PendingFile {
 public:
  explicit PendingFile(std::string path);
  PendingFile(const PendingFile&) = delete;
  ~PendingFile();

  int descriptor() const { return file_.get(); }
  void write(std::string_view bytes);
  void commit();

 private:
  std::string path_;
  std::string pending_path_;
  Descriptor file_;
};

void write_file(const std::string& path, std::string_view bytes);

std::string_view base_name(std::string_view path);

}  // namespace waitscope
