#pragma once

#include "aggregator/profile/region_kind.h"
#include "aggregator/profile/row.h"

// Shared tables that say what the ids in every other table mean.
namespace waitscope::profile {

enum class ModuleRole : std::uint8_t {
  kProgram = 0,
  kLibrary = 1,
  kLanguage = 2,  // libstdc++, libgfortran.
  kSystem = 3,    // libc, the loader.
  kMpi = 4,       // The MPI library, its bindings and its transports.
  kOpenMp = 5,
  kTool = 6,
};

struct ModuleRow {
  Id id;
  std::string path;
  std::string build_id;  // In hexadecimal; empty if the file has none.
  ModuleRole role;
  WAITSCOPE_TABLE(ModuleRow, "modules", KEY(id), LEAST(path), LEAST(build_id), LEAST(role));
};

// How a stack begins: the `caller` of its outermost frame.
enum StackStart : Id {
  kThreadBase = 0,  // It is whole.
  kOpenMpBody = 1,  // At the outlined body of the enclosing parallel region or task.
  kCut = 2,         // Unwinding failed, went too deep or was given up.
  kSiteOnly = 3,    // One address, whose callers were not asked for.
};

// One machine frame, and through `caller` the stack that leads to it.
struct FrameRow {
  Id id;
  Id caller;             // A frame or a StackStart.
  Id module;             // 0 for code in no module.
  std::uint64_t offset;  // An address in the module's file, inside the calling instruction.
  WAITSCOPE_TABLE(FrameRow, "frames", KEY(id), LEAST(caller), LEAST(module), LEAST(offset));
};

struct RegionRow {
  Id id;
  RegionKind kind;
  std::string name;
  WAITSCOPE_TABLE(RegionRow, "regions", KEY(id), LEAST(kind), LEAST(name));
};

// A region, entered from one stack inside one enclosing node. The stack stands alone: it usually
// shares its outer frames with the enclosing node's, and those are the same calls.
struct NodeRow {
  Id id;
  Id parent;  // 0 for the root, which all threads share.
  Id region;
  Id frame;  // The innermost frame of the program; 0 if the node stands where its parent does.
  WAITSCOPE_TABLE(NodeRow, "nodes", KEY(id), LEAST(parent), LEAST(region), LEAST(frame));
};

// The name of an address, looked up once at the end of the run. Depth 0 is the innermost of the
// functions inlined there; the greatest depth is the function that holds the machine code.
struct SymbolRow {
  Id module;
  std::uint64_t offset;
  std::uint32_t depth;
  std::string function;      // Readable; empty if unknown. An OpenMP body has its holder's name.
  std::string linkage_name;  // As the linker knows it.
  std::string file;          // Of `line`; empty if unknown.
  std::uint32_t line;
  std::uint32_t function_line;  // Where the function begins.
  bool is_openmp_body;
  WAITSCOPE_TABLE(SymbolRow, "symbols", KEY(module), KEY(offset), KEY(depth), LEAST(function),
                  LEAST(linkage_name), LEAST(file), LEAST(line), LEAST(function_line),
                  LEAST(is_openmp_body));
};

enum class Unit : std::uint8_t { kCount = 0, kBytes = 1, kNanoseconds = 2 };

// The meaning of a DetailRow's value.
struct MetricRow {
  Id id;
  std::string name;
  Unit unit;
  Combine combine;  // Over threads, ranks and nodes: kSum or kMost.
  WAITSCOPE_TABLE(MetricRow, "metrics", KEY(id), LEAST(name), LEAST(unit), LEAST(combine));
};

}  // namespace waitscope::profile
