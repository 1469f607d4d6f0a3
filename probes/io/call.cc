#include "probes/io/call.h"

#include "aggregator/record/signal_context.h"

namespace waitscope::probes::io {
FileUse* add_use(record::Thread& thread, record::Node& node, const File& file,
                 const void* address) {
  const record::ToolScope scope;
  FileUses* uses = record::PerThread<FileUses>::get(thread);
  if (uses == nullptr) return nullptr;
  const Id key = key_of(node, file, address);
  if (FileUse* inherited = uses->table.find(key)) return inherited;
  if (&file != &kOtherFiles && record::memory_was_refused()) {
    return find_use(thread, node, kOtherFiles, address);
  }
  const bool is_ignored = belongs_to_runtime(address) || record::is_in_signal_handler();
  FileUse* use = uses->table.add(
      thread.arena(), &file == &kOtherFiles ? record::Need::kEssential : record::Need::kDetail, key,
      is_ignored ? nullptr : &node, &file);
  return use != nullptr || &file == &kOtherFiles ? use
                                                 : find_use(thread, node, kOtherFiles, address);
}

TimedCall::TimedCall(const Site& site, int descriptor) {
  if (record::Thread* thread = recording_thread()) {
    begin(*thread, site, file_of(*thread, descriptor));
  }
}

TimedCall::TimedCall(const Site& site, const File& file) {
  if (record::Thread* thread = recording_thread()) begin(*thread, site, file);
}

void TimedCall::begin(record::Thread& thread, const Site& site, const File& file) {
  address_ = site.point.address;
  use_ = find_use(thread, thread.node_at(site.region, site.point), file, address_);
  if (use_ != nullptr) visit_.begin(thread, *use_->node, use_->timed);
}

FileUse* TimedCall::use_for(int descriptor) const {
  record::Thread* thread = runtime::attached_thread();
  if (use_ == nullptr || thread == nullptr) return nullptr;
  return find_use(*thread, *use_->node, file_of(*thread, descriptor), address_);
}

void TimedCall::count(FileUse& use, Direction direction, std::uint64_t bytes) {
  use.add_bytes(direction, bytes);
  if (record::Thread* thread = record::is_tracing_now() ? runtime::attached_thread() : nullptr) {
    thread->trace().add(
        record::notes::Transfer{use.file->id, bytes, direction == Direction::kWrite});
  }
}

void TimedCall::concerns(int descriptor) {
  visit_.stop_clock();
  if (FileUse* use = use_for(descriptor)) {
    use_ = use;
    visit_.add_to(use->timed);
  }
}

void TimedCall::copied_from(int descriptor, std::int64_t bytes) {
  moved(Direction::kWrite, bytes);
  FileUse* source = bytes > 0 ? use_for(descriptor) : nullptr;
  if (source != nullptr) count(*source, Direction::kRead, bytes);
}

}  // namespace waitscope::probes::io
