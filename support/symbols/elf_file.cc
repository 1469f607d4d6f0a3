#include "support/symbols/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <span>

namespace waitscope::symbols {

std::unique_ptr<ElfFile> ElfFile::open(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  std::unique_ptr<ElfFile> file(new ElfFile);
  file->file_ = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  file->changed_unix_ns_ = status.st_ctim.tv_sec * 1'000'000'000ULL + status.st_ctim.tv_nsec;
  elf_version(EV_CURRENT);
  file->elf_ = elf_begin(file->file_.get(), ELF_C_READ_MMAP, nullptr);
  return elf_kind(file->elf_) == ELF_K_ELF ? std::move(file) : nullptr;
}

ElfFile::~ElfFile() {
  dwarf_cfi_end(unwind_tables_);
  dwarf_end(dwarf_);
  elf_end(elf_);
}

std::string ElfFile::build_id() const {
  const void* bytes = nullptr;
  const ssize_t length = dwelf_elf_gnu_build_id(elf_, &bytes);
  std::string digits;
  for (ssize_t i = 0; i < length; ++i) {
    digits += fmt::format("{:02x}", static_cast<const unsigned char*>(bytes)[i]);
  }
  return digits;
}

std::uint32_t ElfFile::checksum() const {
  std::size_t size = 0;
  const char* bytes = elf_rawfile(elf_, &size);
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes), size);
}

std::optional<Section> ElfFile::section(std::string_view name) const {
  std::size_t names = 0;
  elf_getshdrstrndx(elf_, &names);
  for (Section section{}; (section.handle = elf_nextscn(elf_, section.handle)) != nullptr;) {
    if (gelf_getshdr(section.handle, &section.header) == nullptr) continue;
    const char* own_name = elf_strptr(elf_, names, section.header.sh_name);
    if (own_name != nullptr && own_name == name && section.header.sh_type != SHT_NOBITS) {
      return section;
    }
  }
  return std::nullopt;
}

bool ElfFile::has_debug_information() const {
  return section(".debug_info") || section(".zdebug_info");
}

Dwarf* ElfFile::dwarf() {
  if (dwarf_ == nullptr) dwarf_ = dwarf_begin_elf(elf_, DWARF_C_READ, nullptr);
  return dwarf_;
}

std::optional<std::uint64_t> ElfFile::start_of_function_at(std::uint64_t address) {
  if (unwind_tables_ == nullptr) unwind_tables_ = dwarf_getcfi_elf(elf_);
  Dwarf_Frame* frame = nullptr;
  if (dwarf_cfi_addrframe(unwind_tables_, address, &frame) != 0) return std::nullopt;
  std::free(frame);

  // libdw does not say where the entry that it found begins, but the sorted index does.
  struct IndexEntry {
    std::int32_t start;
    std::int32_t description;
  };
  constexpr std::size_t kHeaderBytes = 12;
  const std::optional<Section> index = section(".eh_frame_hdr");
  const Elf_Data* data = index ? elf_rawdata(index->handle, nullptr) : nullptr;
  if (data == nullptr || data->d_size < kHeaderBytes) return std::nullopt;
  const auto* bytes = static_cast<const unsigned char*>(data->d_buf);
  if (bytes[3] != (DW_EH_PE_datarel | DW_EH_PE_sdata4)) return std::nullopt;
  const std::span entries(reinterpret_cast<const IndexEntry*>(bytes + kHeaderBytes),
                          (data->d_size - kHeaderBytes) / sizeof(IndexEntry));
  const auto start_of = [&](const IndexEntry& entry) {
    return index->header.sh_addr + entry.start;
  };
  const auto after = std::ranges::upper_bound(entries, address, {}, start_of);
  if (after == entries.begin()) return std::nullopt;
  return start_of(after[-1]);
}

}  // namespace waitscope::symbols
