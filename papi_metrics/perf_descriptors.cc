#include "papi_metrics/perf_descriptors.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include <filesystem>

namespace waitscope::papi {
namespace {

std::set<int> open_descriptors() {
  std::set<int> found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    found.insert(std::stoi(entry.path().filename()));
  }
  // The listing's own is closed by now, and its number is the next to be given out.
  std::erase_if(found, [](int descriptor) { return fcntl(descriptor, F_GETFD) < 0; });
  return found;
}

// 0 for any other kind of descriptor.
std::uint64_t event_id(int descriptor) {
  std::uint64_t id = 0;
  return ioctl(descriptor, PERF_EVENT_IOC_ID, &id) == 0 ? id : 0;
}

}  // namespace

PerfDescriptors::PerfDescriptors() : earlier_(open_descriptors()) {}

void PerfDescriptors::adopt_new_ones() {
  for (const int descriptor : open_descriptors()) {
    const std::uint64_t id = earlier_.contains(descriptor) ? 0 : event_id(descriptor);
    if (id == 0) continue;
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    if (first_ >= 0) continue;
    first_ = descriptor;
    first_id_ = id;
  }
  earlier_.clear();
}

bool PerfDescriptors::are_intact() const { return first_ < 0 || event_id(first_) == first_id_; }

}  // namespace waitscope::papi
