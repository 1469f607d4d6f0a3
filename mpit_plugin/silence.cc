#include "mpit_plugin/silence.h"

#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "aggregator/merge/tree.h"
#include "aggregator/merge/tree_shape.h"
#include "support/clock.h"
#include "support/contain.h"

namespace waitscope::mpi {
namespace {

constexpr std::uint64_t kLeastSilenceNs = 100'000'000;
constexpr std::uint64_t kMostSilenceNs = 2'000'000'000;

// Empty where UCX was told to use TCP, which it may then do within a host too.
std::string own_host() {
  utsname system{};
  uname(&system);
  const char* transports = std::getenv("UCX_TLS");
  const bool names_tcp =
      transports != nullptr && std::string_view(transports).find("tcp") != std::string_view::npos;
  return names_tcp ? "" : system.nodename;
}

bool shares_memory(merge::Transport& transport) {
  std::string host;
  contain("naming the host", [&] { host = own_host(); });
  merge::for_each_child(transport, [&](std::uint32_t child, std::uint32_t) {
    if (transport.receive(child) != host) host.clear();
  });
  if (transport.rank != 0) transport.send(merge::parent_of(transport.rank), host);
  return !merge::broadcast(transport, std::move(host)).empty();
}

}  // namespace

bool can_hang_after_last_message(std::string_view library) {
  if (!library.starts_with("MPICH") || library.find("ch4:ucx") == library.npos) return false;
  return library.substr(library.find_first_of("0123456789"), 3) < "4.2";
}

void fall_silent(merge::Transport& transport) noexcept {
  if (shares_memory(transport)) return;
  // Ranks that share cores leave a message far apart, and a round of messages tells how far.
  const std::uint64_t begin_ns = clock::monotonic_ns();
  merge::barrier(transport);
  const std::uint64_t round_ns = clock::monotonic_ns() - begin_ns;
  std::this_thread::sleep_for(
      std::chrono::nanoseconds(std::min(kLeastSilenceNs + 4 * round_ns, kMostSilenceNs)));
}

}  // namespace waitscope::mpi
