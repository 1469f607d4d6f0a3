#include "aggregator/trace/recording.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "aggregator/profile/packing.h"
#include "aggregator/record/thread.h"
#include "aggregator/record/threads.h"
#include "support/contain.h"

namespace waitscope::trace {
namespace {

Descriptor file_in_memory() {
  Descriptor file(memfd_create("waitscope-trace", MFD_CLOEXEC));
  if (!file) throw_errno("cannot keep it in memory");
  return file;
}

std::string path_of(int descriptor) { return fmt::format("/proc/{}/fd/{}", getpid(), descriptor); }

// An OpenMP worker may not yet have heard that its region has ended.
Ticks end_of_open_visits(const record::Thread& thread, Ticks now) {
  std::array<record::Visit, 2> outermost{};
  return thread.read_open_visits(now, outermost) == 2 ? outermost[1].end : now;
}

}  // namespace

Recording::Recording(std::function<std::string()> spill_directory)
    : spill_directory_(std::move(spill_directory)), process_(getpid()) {}

void Recording::spill(record::TraceBuffer& buffer) noexcept {
  // A forked child may leave a region that its parent entered.
  if (getpid() != process_) return;
  const std::scoped_lock lock(mutex_);
  if (!takes_more_) return;
  try {
    if (!spill_) spill_.emplace(spill_directory_());
    spill_->add(buffer.stream, buffer.words(), ranks);
    buffer.clear();
  } catch (const std::exception& error) {
    takes_more_ = false;
    contain("ending the trace", [&] { why_cut = error.what(); });
  }
}

void Recording::note_pause(bool is_paused) noexcept {
  if (getpid() != process_) return;
  const std::scoped_lock lock(pause_mutex_);
  pauses_.add(record::notes::Pause{clock::now(), clock::wall(), is_paused});
}

void Recording::keep_rest(const record::TraceBuffer& buffer) {
  try {
    write_chunk(rests_.get(), buffer.stream, buffer.words());
  } catch (const std::exception& error) {
    if (why_cut.empty()) why_cut = error.what();
    for (StreamRow& stream : streams_) stream.is_cut |= stream.thread == buffer.stream;
  }
}

void Recording::stop() {
  const std::scoped_lock lock(mutex_);
  takes_more_ = false;
  const Ticks now = clock::now();
  const bool has_gap = spill_ && !spill_->is_whole();
  if (has_gap && why_cut.empty()) why_cut = "the program closed its file";
  rests_ = file_in_memory();
  keep_rest(pauses_);
  record::for_each_thread([&](record::Thread& thread) {
    const record::TraceBuffer& buffer = thread.trace();
    const bool is_after_gap = has_gap && buffer.flush_ticks.get() > 0;
    streams_.push_back(
        {thread.index, end_of_open_visits(thread, now), is_after_gap || buffer.has_ended.get()});
    if (streams_.back().is_cut && why_cut.empty()) why_cut = "memory ran out";
    if (!is_after_gap) keep_rest(buffer);
    longest_flushing = std::max(longest_flushing, buffer.flush_ticks.get());
    thread.tree().nodes().for_each([&](const record::Node& node) {
      nodes_.push_back({thread.index, node.trace_code, node.id, node.kind});
    });
  });
}

std::string Recording::hand_over(const std::string& directory, std::uint32_t rank,
                                 const ClockLine& line, Ticks all_arrived) {
  const std::scoped_lock lock(mutex_);
  for (StreamRow& stream : streams_) {
    if (stream.thread == 0) stream.end = std::max(stream.end, all_arrived);
  }
  profile::Tables tables;
  tables.add<HandoverRow>({{directory, rank, ranks, line.origin, line.origin_ns, line.slope_bits}});
  if (spill_ && spill_->descriptor() >= 0) {
    tables.add<ChunkFileRow>({{0, path_of(spill_->descriptor())}});
  }
  tables.add<ChunkFileRow>({{1, path_of(rests_.get())}});
  tables.add(streams_);
  tables.add(nodes_);
  tables_ = file_in_memory();
  if (!write_all(tables_.get(), profile::pack(tables))) throw_errno("cannot keep it in memory");
  return path_of(tables_.get());
}

void Recording::discard() noexcept {
  const std::scoped_lock lock(mutex_);
  takes_more_ = false;
  if (spill_) close(spill_->descriptor());
  spill_.reset();
  rests_ = Descriptor();
  tables_ = Descriptor();
}

}  // namespace waitscope::trace
