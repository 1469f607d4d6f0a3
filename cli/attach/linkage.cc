#include "cli/attach/linkage.h"

#include <cstring>
#include <map>

namespace waitscope::cli {
namespace {

// libelf's functions find nothing in the null data of a section that is missing.
class Table {
 public:
  Table(const symbols::ElfFile& file, std::string_view name) : elf_(file.elf()) {
    const std::optional<symbols::Section> section = file.section(name);
    if (!section) return;
    data_ = elf_getdata(section->handle, nullptr);
    strings_ = section->header.sh_link;
  }

  Elf_Data* data() const { return data_; }
  std::string text(std::size_t offset) const {
    const char* found = elf_strptr(elf_, strings_, offset);
    return found == nullptr ? "" : found;
  }

 private:
  Elf* elf_;
  Elf_Data* data_ = nullptr;
  std::size_t strings_ = 0;
};

std::map<GElf_Versym, std::string> versions_needed(const Table& needs, std::string_view soname) {
  std::map<GElf_Versym, std::string> versions;
  GElf_Verneed library;
  for (int at = 0; gelf_getverneed(needs.data(), at, &library) != nullptr; at += library.vn_next) {
    GElf_Vernaux version;
    int next = at + library.vn_aux;
    for (int left = needs.text(library.vn_file) == soname ? library.vn_cnt : 0;
         left > 0 && gelf_getvernaux(needs.data(), next, &version) != nullptr; --left) {
      versions[version.vna_other] = needs.text(version.vna_name);
      next += version.vna_next;
    }
    if (library.vn_next == 0) break;
  }
  return versions;
}

}  // namespace

std::string loader_of(const symbols::ElfFile& file) {
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(file.elf(), i, &segment) != nullptr; ++i) {
    if (segment.p_type != PT_INTERP) continue;
    const Elf_Data* name = elf_getdata_rawchunk(
        file.elf(), static_cast<std::int64_t>(segment.p_offset), segment.p_filesz, ELF_T_BYTE);
    if (name == nullptr) break;
    const auto* letters = static_cast<const char*>(name->d_buf);
    return {letters, strnlen(letters, name->d_size)};
  }
  return "";
}

std::string soname_of(const symbols::ElfFile& file) {
  const Table dynamic(file, ".dynamic");
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(dynamic.data(), i, &entry) != nullptr; ++i) {
    if (entry.d_tag == DT_SONAME) return dynamic.text(entry.d_un.d_val);
  }
  return "";
}

std::vector<std::string> imports_of(const symbols::ElfFile& file, std::string_view soname) {
  const auto needed = versions_needed(Table(file, ".gnu.version_r"), soname);
  const Table symbols(file, ".dynsym"), versions(file, ".gnu.version");
  std::vector<std::string> imports;
  GElf_Sym symbol;
  GElf_Versym version = 0;
  for (int i = 0; !needed.empty() && gelf_getsym(symbols.data(), i, &symbol) != nullptr &&
                  gelf_getversym(versions.data(), i, &version) != nullptr;
       ++i) {
    if (!needed.contains(version)) continue;
    imports.push_back(symbols.text(symbol.st_name) + "@" + needed.at(version));
  }
  return imports;
}

}  // namespace waitscope::cli
