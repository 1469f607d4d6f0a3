#include "mpit_plugin/mpi_t/events.h"

#include <atomic>

#include "aggregator/record/per_thread.h"
#include "aggregator/record/threads.h"
#include "mpit_plugin/mpi_t/interface.h"
#include "runtime/runtime.h"

namespace waitscope::mpi_t {
namespace {

constexpr std::size_t kMostEvents = 32;

struct SiteCount {
  Relaxed<const record::Node*> node;
  Relaxed<std::size_t> event;
  record::Cell count;
};

// An event whose site finds no place is in the totals alone.
struct ThreadCounts {
  std::array<record::Cell, kMostEvents> totals;
  std::array<SiteCount, 512> sites;
};

// On MPI's own threads, which have no records.
constinit std::array<std::atomic<std::uint64_t>, kMostEvents> unattached_totals{};

[[maybe_unused]] void count(std::size_t event) {
  if (record::thread_binding.is_in_tool || clock::paused()) return;
  record::Thread* thread = runtime::attached_thread();
  ThreadCounts* counts =
      thread == nullptr ? nullptr : record::PerThread<ThreadCounts>::get(*thread);
  if (counts == nullptr) {
    ++unattached_totals[event];
    return;
  }
  counts->totals[event].add(1);
  const record::Node& node = thread->current();
  for (std::size_t probe = 0; probe < 8; ++probe) {
    SiteCount& site = counts->sites[(node.id + event + probe) % counts->sites.size()];
    if (site.node.get() == nullptr) {
      site.event.set(event);
      site.node.publish(&node);
    }
    if (site.node.get() == &node && site.event.get() == event) return site.count.add(1);
  }
}

}  // namespace

// Events came with MPI 4.
#if MPI_VERSION >= 4
Events::Events(Selection& selection) {
  int count = 0;
  if (mpi::find_symbol("PMPI_T_event_get_num") != nullptr) PMPI(T_event_get_num)(&count);
  for (int index = 0; index < count; ++index) consider(index, selection);
}

void Events::consider(int index, Selection& selection) {
  Text text, description;
  int verbosity = 0, elements = 0, binding = 0;
  MPI_T_enum names{};
  MPI_Info hints = MPI_INFO_NULL;
  if (PMPI(T_event_get_info)(index, text.letters.data(), &text.length, &verbosity, nullptr, nullptr,
                             &elements, &names, &hints, description.letters.data(),
                             &description.length, &binding) != MPI_SUCCESS) {
    return;
  }
  const std::string name = text.get();
  if (!selection.offer(name) && !(selection.has_auto() && name == "unexp_message_enqueued")) return;

  // The callback never reads the event, which crashes MPICH for some.
  const auto fired = [](MPI_T_event_instance, MPI_T_event_registration, MPI_T_cb_safety,
                        void* event) { count(reinterpret_cast<std::size_t>(event)); };
  MPI_T_event_registration registration{};
  if (events_.size() < kMostEvents && binding == MPI_T_BIND_NO_OBJECT &&
      PMPI(T_event_handle_alloc)(index, nullptr, MPI_INFO_NULL, &registration) == MPI_SUCCESS &&
      PMPI(T_event_register_callback)(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL,
                                      reinterpret_cast<void*>(events_.size()),
                                      fired) == MPI_SUCCESS) {
    events_.push_back(
        {.name = name, .kind = profile::MpiTKind::kEvent, .description = description.get()});
  } else {
    runtime::warning("mpi_t event: " + name,
                     "The MPI_T event " + name + " was not counted: at most " +
                         std::to_string(kMostEvents) + " can be, and only of a whole process.");
  }
}
#else
Events::Events(Selection&) {}
#endif

void Events::collect(record::Capture& capture) const {
  std::vector<profile::MpiTValueRow> values = events_;
  std::vector<profile::MpiTSiteRow> sites;
  record::for_each_thread([&](const record::Thread& thread) {
    const ThreadCounts* counts = record::PerThread<ThreadCounts>::of(thread);
    if (counts == nullptr) return;
    for (std::size_t i = 0; i < values.size(); ++i) values[i].total += counts->totals[i].get();
    for (const SiteCount& site : counts->sites) {
      const record::Node* node = site.node.acquire();
      if (node == nullptr) continue;
      const std::uint64_t fired = site.count.get();
      sites.push_back({values[site.event.get()].name, profile::MpiTKind::kEvent,
                       capture.define(*node), fired, fired});
    }
  });
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i].most = values[i].total += unattached_totals[i];
    values[i].most_rank = capture.rank;
    values[i].ranks = 1;
  }
  capture.shared.add(values);
  capture.shared.add(sites);
}

}  // namespace waitscope::mpi_t
