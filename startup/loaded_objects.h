#pragma once

#include <link.h>

#include <string>
#include <string_view>
#include <vector>

namespace waitscope::startup {

// The program or one of its libraries, as the loader has mapped it.
class LoadedObject {
 public:
  explicit LoadedObject(const link_map& map) : map_(&map) {}

  std::string_view path() const { return map_->l_name; }  // Empty for the program.
  std::string_view soname() const;
  // The symbols that it takes from the library with this soname, as NAME@VERSION.
  std::vector<std::string> imports_from(std::string_view soname) const;

 private:
  const ElfW(Dyn) * entry(ElfW(Sxword) tag) const;
  template <typename T>
  const T* table(ElfW(Sxword) tag) const;
  std::size_t symbol_count() const;

  const link_map* map_;
};

// In the order in which the loader searches them.
std::vector<LoadedObject> loaded_objects();

}  // namespace waitscope::startup
