#include "probes/user/names/function_identity.h"

#include <map>
#include <mutex>

#include "support/symbols/symbols.h"

namespace waitscope::symbols {
namespace {

struct OpenModule {
  OpenModule(const ModuleIdentity& identity, const std::vector<std::string>& search_path)
      : symbols(identity, search_path) {}

  ModuleSymbols symbols;
  std::map<std::uint64_t, Symbol> functions;
};

const Symbol& identify(const char* path, const char* build_id, std::uint64_t offset,
                       const char* const* directories) {
  static constinit std::mutex mutex;
  // Instrumented functions still run while static objects are being destroyed.
  static auto& modules = *new std::map<std::string, OpenModule>;
  std::vector<std::string> search_path;
  while (*directories != nullptr) search_path.emplace_back(*directories++);
  const ModuleIdentity identity{path, build_id, ~std::uint64_t{0}};

  const std::scoped_lock lock(mutex);
  OpenModule& module =
      modules.try_emplace(identity.path + build_id, identity, search_path).first->second;
  const auto [known, is_new] = module.functions.try_emplace(offset);
  if (is_new) {
    SymbolChain chain = std::move(module.symbols.look_up({&offset, 1}).front());
    if (!chain.empty()) known->second = std::move(chain.back());
  }
  return known->second;
}

}  // namespace
}  // namespace waitscope::symbols

WaitscopeFunctionIdentity waitscope_identify_function(const char* path, const char* build_id,
                                                      std::uint64_t offset,
                                                      const char* const* search_path) noexcept {
  try {
    const auto& symbol = waitscope::symbols::identify(path, build_id, offset, search_path);
    return {symbol.function.c_str(), symbol.linkage_name.c_str(), symbol.file.c_str()};
  } catch (const std::exception&) {
    return {"", "", ""};
  }
}
