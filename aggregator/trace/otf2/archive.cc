#include "aggregator/trace/otf2/archive.h"

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "aggregator/profile/run_directory.h"

namespace waitscope::trace::otf2 {
namespace {

namespace fs = std::filesystem;

const std::string kDefinitionsName = std::string(profile::kTraceName) + ".def";

// One chunk for each file. Refusing a second makes OTF2 write the first.
constexpr OTF2_MemoryCallbacks kOneChunk{
    [](void*, OTF2_FileType, OTF2_LocationRef, void** chunk, std::uint64_t bytes) -> void* {
      return *chunk != nullptr ? nullptr : *chunk = std::malloc(bytes);
    },
    [](void*, OTF2_FileType, OTF2_LocationRef, void** chunk, bool) {
      std::free(std::exchange(*chunk, nullptr));
    }};

constexpr OTF2_FlushCallbacks kAlwaysFlush{[](void*, OTF2_FileType, OTF2_LocationRef, void*,
                                              bool) -> OTF2_FlushType { return OTF2_FLUSH; },
                                           nullptr};

// OTF2 reports some failures, such as that of its last write, to this callback alone.
OTF2_ErrorCode first_error = OTF2_SUCCESS;

OTF2_ErrorCode keep_error(void*, const char*, std::uint64_t, const char*, OTF2_ErrorCode code,
                          const char*, va_list) {
  if (first_error == OTF2_SUCCESS && code > OTF2_SUCCESS) first_error = code;
  return code;
}

}  // namespace

void throw_otf2_error(OTF2_ErrorCode code) {
  throw std::runtime_error(
      OTF2_Error_GetDescription(first_error != OTF2_SUCCESS ? first_error : code));
}

std::string trace_folder(const std::string& run_directory) {
  return run_directory + "/" + profile::kTraceName;
}

ScratchArchive::ScratchArchive(const std::string& run_directory, const std::string& name,
                               std::uint64_t definition_chunk_bytes)
    : run_directory_(run_directory), path_(trace_folder(run_directory) + "/" + name + ".new") {
  first_error = OTF2_SUCCESS;
  OTF2_Error_RegisterCallback(keep_error, nullptr);
  fs::remove_all(path_);
  fs::create_directories(path_);
  archive_ = checked(OTF2_Archive_Open(path_.c_str(), profile::kTraceName, OTF2_FILEMODE_WRITE,
                                       OTF2_CHUNK_SIZE_MIN, definition_chunk_bytes,
                                       OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE));
  check(OTF2_Archive_SetFlushCallbacks(archive_, &kAlwaysFlush, nullptr));
  check(OTF2_Archive_SetMemoryCallbacks(archive_, &kOneChunk, nullptr));
  check(OTF2_Archive_SetSerialCollectiveCallbacks(archive_));
}

// An archive that has failed is left open, since OTF2 may crash in closing it.
ScratchArchive::~ScratchArchive() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void ScratchArchive::deliver_locations() {
  check(OTF2_Archive_Close(archive_));
  check(first_error);
  for (const fs::directory_entry& file : fs::directory_iterator(trace_folder(path_))) {
    fs::rename(file.path(), trace_folder(run_directory_) / file.path().filename());
  }
}

void ScratchArchive::deliver_anchor() {
  for (const std::string& name : {kDefinitionsName, std::string(profile::kTraceAnchorName)}) {
    fs::rename(fs::path(path_) / name, fs::path(run_directory_) / name);
  }
}

void remove_trace(const std::string& run_directory) {
  for (const std::string& name : {std::string(profile::kTraceAnchorName), kDefinitionsName,
                                  std::string(profile::kTraceName)}) {
    fs::remove_all(fs::path(run_directory) / name);
  }
}

}  // namespace waitscope::trace::otf2
