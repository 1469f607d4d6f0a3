#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

// Names for the addresses of one program or library, from local files only.
namespace waitscope::symbols {

// One function at an address.
struct Symbol {
  std::string function;      // Readable. With no symbol, the file and offset at which it begins.
  std::string linkage_name;  // Empty with no symbol.
  std::string file;          // Empty with no debug information.
  std::uint32_t line = 0;
  std::uint32_t function_line = 0;
  bool is_openmp_body = false;
};

// The innermost inlined function first; the one that holds the machine code last.
using SymbolChain = std::vector<Symbol>;

// The file that ran. No other build of it is ever read.
struct ModuleIdentity {
  std::string path;
  std::string build_id;                  // In hexadecimal.
  std::uint64_t unchanged_since_ns = 0;  // Since 1970; stands in for a missing build id.
};

enum class Availability { kFound, kMissing, kChanged };

class ModuleSymbols {
 public:
  ModuleSymbols(const ModuleIdentity& module, std::span<const std::string> search_path);
  ~ModuleSymbols();

  Availability availability() const;

  // One chain for each of the file's addresses, which must rise; empty where nothing is known.
  std::vector<SymbolChain> look_up(std::span<const std::uint64_t> addresses,
                                   bool with_lines = true);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace waitscope::symbols
