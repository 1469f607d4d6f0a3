#include "runtime/profile_output.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <system_error>

#include "aggregator/profile/run_directory.h"
#include "runtime/runtime.h"

namespace waitscope::runtime {

template <typename Step>
void ProfileOutput::on_disk_or_else_in_memory(Step step) {
  try {
    step();
  } catch (const std::system_error& error) {
    warning("directory", fmt::format("The profile is not saved: {}. Set WAITSCOPE_DIR to a place "
                                     "that is writable and has room.",
                                     error.what()));
    move_to_memory();
  }
}

ProfileOutput::ProfileOutput(const std::string& directory)
    : path_(directory + "/" + profile::kProfileName) {
  if (directory.empty()) {
    move_to_memory();
  } else {
    on_disk_or_else_in_memory([&] { file_.emplace(path_); });
  }
}

void ProfileOutput::write(std::string_view bytes) {
  if (file_) on_disk_or_else_in_memory([&] { file_->write(bytes); });
  if (!file_ && !write_all(memory_.get(), bytes)) throw_errno("cannot keep the profile in memory");
  bytes_written_ += bytes.size();
}

void ProfileOutput::finish() {
  if (file_) on_disk_or_else_in_memory([&] { file_->commit(); });
}

void ProfileOutput::move_to_memory() {
  memory_ = Descriptor(memfd_create("waitscope-profile", MFD_CLOEXEC));
  off_t copied = 0;
  while (memory_ && static_cast<std::size_t>(copied) < bytes_written_ &&
         sendfile(memory_.get(), file_->descriptor(), &copied, bytes_written_ - copied) > 0) {
  }
  file_.reset();
  if (!memory_ || static_cast<std::size_t>(copied) < bytes_written_) {
    throw_errno("cannot keep the profile in memory");
  }
  path_ = fmt::format("/proc/{}/fd/{}", getpid(), memory_.get());
}

}  // namespace waitscope::runtime
