#include "support/symbols/module_files.h"

#include <elfutils/libdwelf.h>
#include <fmt/core.h>

#include <array>
#include <climits>
#include <cstdlib>

namespace waitscope::symbols {
namespace {

constexpr const char* kSystemDebugDirectory = "/usr/lib/debug";

std::string without_links(const std::string& path) {
  std::array<char, PATH_MAX> resolved;
  return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : path;
}

// Profiles keep only the first 32 bytes of a longer one.
bool has_build_id(const ElfFile& file, const std::string& build_id) {
  return file.build_id().substr(0, 64) == build_id.substr(0, 64);
}

// Where GDB would look, and in each directory of the search path also by the plain name.
std::vector<std::string> candidates(const ModuleIdentity& module, const char* link,
                                    std::span<const std::string> search_path) {
  const std::string path = without_links(module.path);
  const std::string home = path.substr(0, path.size() - base_name(path).size());
  std::vector<std::string> names = {std::string(base_name(path)),
                                    std::string(base_name(module.path)),
                                    fmt::format("{}.debug", base_name(path))};
  if (link != nullptr) names.emplace_back(link);
  std::vector<std::string> roots(search_path.begin(), search_path.end());
  roots.emplace_back(kSystemDebugDirectory);

  std::vector<std::string> paths;
  for (const std::string& name : names) {
    paths.insert(paths.end(), {home + name, fmt::format("{}.debug/{}", home, name)});
    for (const std::string& root : roots) {
      paths.insert(paths.end(),
                   {fmt::format("{}/{}", root, name), fmt::format("{}/{}{}", root, home, name)});
    }
  }
  for (const std::string& root : roots) {
    if (module.build_id.size() <= 2) break;
    paths.push_back(fmt::format("{}/.build-id/{}/{}.debug", root, module.build_id.substr(0, 2),
                                module.build_id.substr(2)));
  }
  return paths;
}

}  // namespace

ModuleFiles::ModuleFiles(const ModuleIdentity& module, std::span<const std::string> search_path)
    : binary(ElfFile::open(module.path)) {
  const bool has_id = !module.build_id.empty();
  if (binary != nullptr && (!has_build_id(*binary, module.build_id) ||
                            (!has_id && binary->changed_unix_ns() > module.unchanged_since_ns))) {
    binary.reset();
    availability = Availability::kChanged;
  }
  if (binary == nullptr || !binary->has_debug_information()) {
    GElf_Word checksum = 0;
    const char* link =
        binary == nullptr ? nullptr : dwelf_elf_gnu_debuglink(binary->elf(), &checksum);
    for (const std::string& path : candidates(module, link, search_path)) {
      std::unique_ptr<ElfFile> file = ElfFile::open(path);
      if (file == nullptr || !(has_id ? has_build_id(*file, module.build_id)
                                      : link != nullptr && file->checksum() == checksum)) {
        continue;
      }
      if (file->has_debug_information()) {
        separate_debug = std::move(file);
        break;
      }
      if (binary == nullptr) {
        binary = std::move(file);
      } else if (file->section(".symtab")) {
        separate_debug = std::move(file);
      }
    }
  }
  if (binary != nullptr || separate_debug != nullptr) availability = Availability::kFound;
}

}  // namespace waitscope::symbols
