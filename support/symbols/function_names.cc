#include "support/symbols/function_names.h"

#include <fmt/core.h>

#include <optional>

#include "support/symbols/readable.h"

namespace waitscope::symbols {
namespace {

// Damaged files may nest or refer without end.
constexpr std::size_t kMostSteps = 64;

// An inlined or cloned function refers to its source's entry, and that to the one in its class.
Dwarf_Die followed(Dwarf_Die die, unsigned reference) {
  Dwarf_Attribute attribute;
  Dwarf_Die next;
  for (std::size_t step = 0; step < kMostSteps; ++step) {
    if (dwarf_formref_die(dwarf_attr(&die, reference, &attribute), &next) == nullptr) break;
    die = next;
  }
  return die;
}

std::string_view linkage_name_of(Dwarf_Die& function) {
  const std::string_view name = text_of(function, DW_AT_linkage_name);
  return name.empty() ? text_of(function, DW_AT_MIPS_linkage_name) : name;
}

bool is_body(Dwarf_Die& function) {
  return is_openmp_body(linkage_name_of(function)) || is_openmp_body(text_of(function, DW_AT_name));
}

// The entries around this one, the outermost first. Unlike dwarf_getscopes_die, it goes by position
// and so skips whole subtrees.
std::vector<Dwarf_Die> scopes_around(Dwarf_Die& die) {
  std::vector<Dwarf_Die> scopes;
  Dwarf_Die scope;
  if (dwarf_diecu(&die, &scope, nullptr, nullptr) == nullptr) return scopes;
  while (scopes.size() < kMostSteps && dwarf_child(&scope, &scope) == 0) {
    for (Dwarf_Die next; dwarf_siblingof(&scope, &next) == 0 && next.addr <= die.addr;)
      scope = next;
    if (scope.addr >= die.addr) break;
    scopes.push_back(scope);
  }
  return scopes;
}

// Clang says nothing of a task's holder, so it is the last function to begin above the task.
void find_function_above(Dwarf_Die& scope, Dwarf_Die& body, std::optional<Dwarf_Die>& best,
                         std::size_t depth) {
  const std::uint32_t body_line = number_of(body, DW_AT_decl_line);
  const std::uint32_t body_file = number_of(body, DW_AT_decl_file);
  for_each_child(scope, [&](Dwarf_Die& child) {
    if (dwarf_tag(&child) == DW_TAG_namespace && depth < kMostSteps) {
      find_function_above(child, body, best, depth + 1);
    }
    if (dwarf_tag(&child) != DW_TAG_subprogram || dwarf_hasattr(&child, DW_AT_declaration) != 0) {
      return;
    }
    const std::uint32_t line = number_of(child, DW_AT_decl_line);
    if (line != 0 && line <= body_line && number_of(child, DW_AT_decl_file) == body_file &&
        (!best || line > number_of(*best, DW_AT_decl_line)) && !is_body(child) &&
        !linkage_name_of(child).starts_with("_ZZ")) {
      best = child;
    }
  });
}

}  // namespace

const Symbol& FunctionNames::of(Dwarf_Die function) {
  const Dwarf_Die source = followed(function, DW_AT_abstract_origin);
  // The entry is there while it is being described, which ends any cycle of references.
  const auto [known, is_new] = known_.try_emplace(source.addr);
  Symbol& symbol = known->second;
  if (is_new) symbol = describe(source);
  return symbol;
}

Symbol FunctionNames::describe(Dwarf_Die source) {
  const std::string_view linkage_name = linkage_name_of(source);
  const std::string_view name = text_of(source, DW_AT_name);
  Symbol symbol{.linkage_name = std::string(linkage_name.empty() ? name : linkage_name),
                .function_line = number_of(source, DW_AT_decl_line),
                .is_openmp_body = is_body(source)};
  const int language = dwarf_srclang(&unit_);
  const bool is_c = language == DW_LANG_C89 || language == DW_LANG_C99 || language == DW_LANG_C11;
  const bool has_c_linkage =
      dwarf_hasattr_integrate(&source, DW_AT_external) != 0 && linkage_name.empty();
  if (symbol.is_openmp_body) {
    symbol.function = holder_of(source, symbol.linkage_name);
  } else if (name.empty() || linkage_name.starts_with("_Z") || linkage_name.starts_with("__")) {
    symbol.function = readable_name(is_c && !name.empty() ? name : linkage_name);
    // The compiler may be newer than the demangler.
    if (symbol.function.starts_with("_Z") && !name.empty())
      symbol.function = qualified_name(source);
  } else {
    symbol.function = is_c || has_c_linkage ? name : qualified_name(source);
  }
  return symbol;
}

// For Fortran, and for C++ functions local to their file, to which GCC gives no linkage name.
std::string FunctionNames::qualified_name(Dwarf_Die source) {
  Dwarf_Die declaration = followed(source, DW_AT_specification);
  std::string prefix;
  for (Dwarf_Die& scope : scopes_around(declaration)) {
    const int tag = dwarf_tag(&scope);
    const std::string_view name = text_of(scope, DW_AT_name);
    if (tag == DW_TAG_subprogram) {
      prefix = of(scope).function + "::";
    } else if (!name.empty() && tag != DW_TAG_inlined_subroutine) {
      prefix.append(name).append("::");
    } else if (tag == DW_TAG_namespace) {
      prefix += "(anonymous namespace)::";
    } else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) {
      const std::uint32_t line = number_of(scope, DW_AT_decl_line);
      prefix += line == 0 ? "{lambda}::" : fmt::format("{{lambda#{}}}::", line);
    }
  }
  return prefix.append(text_of(source, DW_AT_name));
}

std::string FunctionNames::holder_of(Dwarf_Die body, std::string_view linkage_name) {
  std::optional<Dwarf_Die> holder;
  std::string by_name = readable_name(linkage_name);
  if (by_name == kUnknownHolder) {
    find_function_above(unit_, body, holder, 0);
  } else if (linkage_name.find("._omp_") != linkage_name.npos) {
    for (Dwarf_Die& scope : scopes_around(body)) {
      if (dwarf_tag(&scope) == DW_TAG_subprogram) holder = scope;
    }
  }
  return holder && !of(*holder).function.empty() ? of(*holder).function : by_name;
}

}  // namespace waitscope::symbols
