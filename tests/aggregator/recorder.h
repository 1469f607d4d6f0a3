#pragma once

#include "aggregator/record/capture.h"
#include "aggregator/record/threads.h"

namespace waitscope::test {

inline void start_clock_once() {
  [[maybe_unused]] static const bool is_started = [] {
    clock::start();
    record::set_origin(clock::now());
    return true;
  }();
}

// Records for the calling thread, for the length of one test.
struct Recorder {
  Recorder()
      : thread((start_clock_once(), *record::acquire_thread(record::ThreadRole::kProgram))) {}
  Recorder(const Recorder&) = delete;
  ~Recorder() { record::release_thread(thread); }

  record::Thread& thread;
};

template <typename Row>
std::vector<Row> rows_of_thread(const record::Capture& capture, const record::Thread& thread) {
  std::vector<Row> rows = capture.own.rows<Row>();
  std::erase_if(rows, [&](const Row& row) { return row.thread != thread.index; });
  return rows;
}

}  // namespace waitscope::test
