#include "support/symbols/gcc_forks.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_set>

#include "support/symbols/debug_information.h"
#include "support/symbols/readable.h"

namespace waitscope::symbols {
namespace {

constexpr unsigned kFirstArgument = 7;  // rdi
constexpr std::uint64_t kMostBytesOfArguments = 128;
constexpr std::uint64_t kMostBytesOfLoop = 1 << 16;

bool takes_body(std::string_view name) {
  return (name.starts_with("GOMP_parallel") && name != "GOMP_parallel_end") ||
         name == "GOMP_task" || name.starts_with("GOMP_taskloop") || name == "GOMP_teams_reg";
}

// Empty unless all of it lies in one segment.
std::string_view bytes_at(const ElfFile& file, std::uint64_t address, std::uint64_t count) {
  std::size_t size = 0;
  const char* image = elf_rawfile(file.elf(), &size);
  GElf_Phdr segment;
  for (int i = 0; image != nullptr && gelf_getphdr(file.elf(), i, &segment) != nullptr; ++i) {
    const std::uint64_t offset = address - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && segment.p_filesz <= size &&
        segment.p_offset <= size - segment.p_filesz && offset < segment.p_filesz &&
        count <= segment.p_filesz - offset) {
      return {image + segment.p_offset + offset, count};
    }
  }
  return {};
}

std::int32_t last_word(std::string_view code) {
  std::int32_t word = 0;
  std::memcpy(&word, code.data() + code.size() - sizeof word, sizeof word);
  return word;
}

unsigned byte_from_end(std::string_view code, std::size_t place) {
  return place <= code.size() ? static_cast<unsigned char>(code[code.size() - place]) : 0;
}

// The constant that an instruction at the end of `code` loads into a register, or 0.
std::uint64_t loaded_address(std::string_view code, std::uint64_t end, unsigned target) {
  const unsigned low = target % 8;
  const bool is_high = target >= 8;
  if (byte_from_end(code, 7) == (is_high ? 0x4c : 0x48) && byte_from_end(code, 6) == 0x8d &&
      byte_from_end(code, 5) == (low << 3 | 5)) {
    return end + last_word(code);  // lea
  }
  const bool is_move = byte_from_end(code, 5) == 0xb8 + low;
  return is_move && (!is_high || byte_from_end(code, 6) == 0x41) ? last_word(code) : 0;
}

// The register that an instruction at the end of `code` copies into the first argument's.
std::optional<unsigned> copied_register(std::string_view code) {
  const unsigned prefix = byte_from_end(code, 3);
  const unsigned operands = byte_from_end(code, 1);
  if ((prefix != 0x48 && prefix != 0x4c) || byte_from_end(code, 2) != 0x89 ||
      (operands & 0xc7) != (0xc0 | kFirstArgument)) {
    return {};
  }
  return (operands >> 3 & 7) + (prefix == 0x4c ? 8 : 0);
}

class GccForks {
 public:
  explicit GccForks(ElfFile& file);

  // Where the body begins, if `address` is the last byte of a call that is given one.
  std::optional<std::uint64_t> body_of_call(std::uint64_t address, const SymbolTable& symbols);

 private:
  bool is_fork(std::uint64_t call_end) const;

  ElfFile& file_;
  std::unordered_set<std::uint64_t> slots_;  // Where the loader puts the forking functions.
};

GccForks::GccForks(ElfFile& file) : file_(file) {
  GElf_Ehdr header;
  const std::optional<Section> symbols = file.section(".dynsym");
  if (!symbols || gelf_getehdr(file.elf(), &header) == nullptr || header.e_machine != EM_X86_64) {
    return;
  }
  Elf_Data* symbol_data = elf_getdata(symbols->handle, nullptr);
  for (const char* section_name : {".rela.plt", ".rela.dyn"}) {
    const std::optional<Section> section = file.section(section_name);
    Elf_Data* data = section ? elf_getdata(section->handle, nullptr) : nullptr;
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(data, i, &relocation) != nullptr; ++i) {
      const int index = static_cast<int>(GELF_R_SYM(relocation.r_info));
      if (index == 0 || gelf_getsym(symbol_data, index, &symbol) == nullptr) continue;
      const char* name = elf_strptr(file.elf(), symbols->header.sh_link, symbol.st_name);
      if (name != nullptr && takes_body(name)) slots_.insert(relocation.r_offset);
    }
  }
}

bool GccForks::is_fork(std::uint64_t call_end) const {
  const std::string_view call = bytes_at(file_, call_end - 6, 6);
  if (call.empty()) return false;
  const std::uint64_t target = call_end + last_word(call);
  if (call.starts_with("\xff\x15")) return slots_.contains(target);
  if (call[1] != '\xe8') return false;
  // The stub jumps through the slot, perhaps after a landing pad and a prefix.
  for (const std::uint64_t start : {0, 4, 5}) {
    const std::string_view jump = bytes_at(file_, target + start, 6);
    if (jump.starts_with("\xff\x25")) return slots_.contains(target + start + 6 + last_word(jump));
  }
  return false;
}

// Reads backwards without decoding. A false match would have to be the very address of a body.
std::optional<std::uint64_t> GccForks::body_of_call(std::uint64_t address,
                                                    const SymbolTable& symbols) {
  if (slots_.empty() || !is_fork(address + 1)) return {};
  const std::uint64_t length =
      std::min(address - file_.start_of_function_at(address).value_or(address), kMostBytesOfLoop);
  const std::uint64_t begin = address - length;
  unsigned holder = kFirstArgument;
  for (std::string_view code = bytes_at(file_, begin, length); !code.empty();
       code.remove_suffix(1)) {
    const std::uint64_t body = loaded_address(code, begin + code.size(), holder);
    if (body != 0 && is_openmp_body(symbols.starting_at(body))) return body;
    if (holder != kFirstArgument) continue;
    if (length - code.size() > kMostBytesOfArguments) break;
    holder = copied_register(code).value_or(holder);
  }
  return {};
}

void move_to_directive(SymbolChain& call, const Symbol& body) {
  const auto holder = std::ranges::find(call, body.function, &Symbol::function);
  if (holder == call.end() && body.file != call.front().file) return;
  if (holder != call.end()) call.erase(call.begin(), holder);
  call.front().file = body.file;
  call.front().line = body.line;
}

}  // namespace

void move_forks_to_directives(ElfFile& binary, Dwarf* dwarf, const SymbolTable& symbols,
                              std::span<const std::uint64_t> addresses,
                              std::span<SymbolChain> chains) {
  GccForks forks(binary);
  std::map<std::uint64_t, std::vector<SymbolChain*>> calls_by_body;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const auto body = chains[i].empty() ? std::nullopt : forks.body_of_call(addresses[i], symbols);
    if (body) calls_by_body[*body].push_back(&chains[i]);
  }
  if (calls_by_body.empty()) return;
  std::vector<std::uint64_t> bodies;
  bodies.reserve(calls_by_body.size());
  for (const auto& [body, calls] : calls_by_body) bodies.push_back(body);
  std::vector<SymbolChain> entries(bodies.size());
  look_up_in_dwarf(dwarf, bodies, entries, true);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (entries[i].empty() || entries[i].back().line == 0) continue;
    for (SymbolChain* call : calls_by_body[bodies[i]]) move_to_directive(*call, entries[i].back());
  }
}

}  // namespace waitscope::symbols
