#pragma once

#include "aggregator/profile/row.h"

// A rank's own tables of POSIX and stdio calls. Each call is also a visit of a kIo node, whose
// bytes_sent are those written and bytes_received those read; these tables split them by file.
namespace waitscope::profile {

enum class FileKind : std::uint8_t {
  kFile = 0,
  kManyFiles = 1,  // Past the limit on names: a pattern with * for numbers, or "(other files)".
  kStream = 2,     // A terminal, pipe, socket or device, where time may be waiting for a peer.
  kSystem = 3,     // Under /proc or /sys, or a file that could not be opened.
};

struct IoFileRow {
  Id id;             // id_of(path), so the same on every rank.
  std::string path;  // Absolute, or a description in brackets such as "(standard output)".
  FileKind kind;
  WAITSCOPE_TABLE(IoFileRow, "io_files", KEY(id), LEAST(path), LEAST(kind));
};

struct IoRow {
  std::uint32_t thread;
  Id node;
  Id file;
  std::uint64_t calls;
  std::uint64_t buffered_calls;  // Of `calls`: served by stdio's buffer alone, and not timed.
  std::uint64_t ns;
  std::uint64_t bytes_read;
  std::uint64_t bytes_written;
  WAITSCOPE_TABLE(IoRow, "io", KEY(thread), KEY(node), KEY(file), SUM(calls), SUM(buffered_calls),
                  SUM(ns), SUM(bytes_read), SUM(bytes_written));
};

}  // namespace waitscope::profile
