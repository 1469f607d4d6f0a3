#include "runtime/source.h"

#include <unordered_set>

#include "aggregator/profile/run_rows.h"
#include "aggregator/record/capture.h"
#include "aggregator/record/threads.h"
#include "probes/io/call.h"
#include "probes/io/lone_thread.h"
#include "support/options.h"

namespace waitscope::probes::io {
namespace {

void start() {
  if (!runtime::options().probes.io || !stands_in_front_of_libc()) return;
  start_files();
  find_thread_count();
  is_on.set(true);
  runtime::set_measured(profile::topic::kIo);
}

void collect(record::Capture& capture) {
  std::vector<profile::IoRow> rows;
  std::vector<profile::IoFileRow> files;
  std::unordered_set<const File*> named;
  record::for_each_thread([&](const record::Thread& thread) {
    const FileUses* uses = record::PerThread<FileUses>::of(thread);
    if (uses == nullptr) return;
    uses->table.for_each([&](Id, const FileUse& use) {
      const std::uint64_t buffered = use.buffered_calls.get();
      const std::uint64_t calls = use.timed.calls.get() + buffered;
      if (calls == 0 && use.bytes_read.get() == 0) return;
      rows.push_back({thread.index, capture.define(*use.node), use.file->id, calls, buffered,
                      capture.nanoseconds(use.timed.ticks.get()), use.bytes_read.get(),
                      use.bytes_written.get()});
      if (named.insert(use.file).second) {
        files.push_back({use.file->id, use.file->path, use.file->kind});
      }
    });
  });
  capture.own.add(rows);
  capture.own.add(files);
  if (folded_file_names()) {
    runtime::notice("io-many-files",
                    "The program used thousands of files, so the later ones are grouped by the "
                    "pattern of their names. Totals are exact.");
  }
}

WAITSCOPE_SOURCE(io, .start = start, .collect = collect);

}  // namespace
}  // namespace waitscope::probes::io
