#pragma once

#include "aggregator/profile/region_kind.h"
#include "aggregator/profile/row.h"

// What a rank gives to the process that writes its part of the trace: these tables, and files of
// chunks. Neither outlives the run.
namespace waitscope::trace {

// Before each piece of a stream of notes. A file's last piece may be short.
struct ChunkHeader {
  std::uint32_t stream;
  std::uint32_t words;
};

struct HandoverRow {
  std::string directory;
  std::uint32_t rank;
  std::uint32_t ranks;
  std::uint64_t origin;  // These three are a ClockLine.
  std::uint64_t origin_ns;
  std::uint64_t slope_bits;
  WAITSCOPE_TABLE(HandoverRow, "handover", LEAST(directory), LEAST(rank), LEAST(ranks),
                  LEAST(origin), LEAST(origin_ns), LEAST(slope_bits));
};

struct ChunkFileRow {
  std::uint32_t order;
  std::string path;
  WAITSCOPE_TABLE(ChunkFileRow, "chunk_files", KEY(order), LEAST(path));
};

struct StreamRow {
  std::uint32_t thread;
  std::uint64_t end;  // The tick at which its open visits end.
  bool is_cut;
  WAITSCOPE_TABLE(StreamRow, "streams", KEY(thread), MOST(end), MOST(is_cut));
};

struct NodeCodeRow {
  std::uint32_t thread;
  std::uint32_t code;
  Id node;
  profile::RegionKind kind;
  WAITSCOPE_TABLE(NodeCodeRow, "node_codes", KEY(thread), KEY(code), LEAST(node), LEAST(kind));
};

}  // namespace waitscope::trace
