#include "cli/output.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>

#include "support/file.h"

namespace waitscope::cli {

void write_output(const std::string& path, std::string_view bytes) {
  stream_output(path, [&](const auto& write) { write(bytes); });
}

void stream_output(
    const std::string& path,
    const std::function<void(const std::function<void(std::string_view)>& write)>& produce) {
  struct stat status{};
  if (path == "-") {
    produce([](std::string_view bytes) {
      if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size())
        throw_errno("cannot write to standard output");
    });
  } else if (lstat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode)) {
    PendingFile file(path);
    produce([&](std::string_view bytes) { file.write(bytes); });
    file.commit();
  } else {
    const Descriptor device = open_file(path, O_WRONLY | O_TRUNC);
    produce([&](std::string_view bytes) {
      if (!write_all(device.get(), bytes)) throw_errno("cannot write " + path);
    });
  }
}

}  // namespace waitscope::cli
