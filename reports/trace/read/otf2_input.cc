#include "reports/trace/read/otf2_input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "reports/trace/read/definitions.h"
#include "support/file.h"

namespace waitscope::trace {

void check(OTF2_ErrorCode code, const std::string& what) {
  if (code == OTF2_SUCCESS) return;
  throw TraceError(what + " cannot be read (" + OTF2_Error_GetDescription(code) + ")");
}

Otf2Reader open_otf2(const std::string& anchor_path) {
  OTF2_Error_RegisterCallback([](void*, const char*, std::uint64_t, const char*,
                                 OTF2_ErrorCode code, const char*, va_list) { return code; },
                              nullptr);
  struct stat status{};
  if (stat(anchor_path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    throw TraceError("there is no file " + anchor_path);
  }
  Otf2Reader reader(OTF2_Reader_Open(anchor_path.c_str()), OTF2_Reader_Close);
  if (!reader) throw TraceError(std::string(base_name(anchor_path)) + " is no OTF2 anchor file");
  check(OTF2_Reader_SetSerialCollectiveCallbacks(reader.get()), "the anchor file");
  return reader;
}

std::uint64_t size_of_whole_file(const std::string& path) {
  constexpr std::array<char, 2> kEndOfFile = {2, 1};
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) return 0;
  const off_t size = lseek(file.get(), 0, SEEK_END);
  std::array<char, 2> end{};
  if (pread(file.get(), end.data(), end.size(), size - 2) != 2 || end != kEndOfFile) {
    throw TraceError("its file " + std::string(base_name(path)) + " is cut short");
  }
  return size;
}

}  // namespace waitscope::trace
