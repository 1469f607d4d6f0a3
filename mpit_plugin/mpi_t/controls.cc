#include "mpit_plugin/mpi_t/controls.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "mpit_plugin/mpi_t/interface.h"

namespace waitscope::mpi_t {
namespace {

constexpr std::string_view kMpichPrefix = "MPIR_CVAR_";

// The transports in use, the sizes at which they change protocol, and how ranks wait.
constexpr std::array<std::string_view, 16> kImportant = {"MPIR_CVAR_ASYNC_PROGRESS",
                                                         "MPIR_CVAR_CH3_EAGER_MAX_MSG_SIZE",
                                                         "MPIR_CVAR_CH4_NUM_VCIS",
                                                         "MPIR_CVAR_CH4_OFI_EAGER_MAX_MSG_SIZE",
                                                         "MPIR_CVAR_CH4_PROGRESS_THROTTLE",
                                                         "MPIR_CVAR_ERROR_CHECKING",
                                                         "MPIR_CVAR_NOLOCAL",
                                                         "btl",
                                                         "btl_openib_eager_limit",
                                                         "btl_sm_eager_limit",
                                                         "btl_tcp_eager_limit",
                                                         "btl_vader_eager_limit",
                                                         "btl_vader_single_copy_mechanism",
                                                         "coll_tuned_use_dynamic_rules",
                                                         "mpi_yield_when_idle",
                                                         "pml"};

// Launchers pass addresses and keys in these, which are not the user's and not for a report.
constexpr std::array<std::string_view, 8> kOfLaunchers = {"MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
                                                          "orte_",
                                                          "prte_",
                                                          "ess",
                                                          "pmix",
                                                          "plm",
                                                          "shmem_RUNTIME",
                                                          "mpi_oversubscribe"};

// Null if the user has not set it.
const char* users_setting(const std::string& name) {
  if (std::ranges::any_of(kOfLaunchers, [&](auto prefix) { return name.starts_with(prefix); })) {
    return nullptr;
  }
  if (!name.starts_with(kMpichPrefix)) return std::getenv(("OMPI_MCA_" + name).c_str());
  for (const char* prefix : {"MPIR_CVAR_", "MPIR_PARAM_", "MPICH_"}) {
    const std::string variable = prefix + name.substr(kMpichPrefix.size());
    if (const char* value = std::getenv(variable.c_str())) return value;
  }
  return nullptr;
}

std::optional<std::string> name_of_value(MPI_T_enum names, double value) {
  int count = 0;
  Text title;
  PMPI(T_enum_get_info)(names, &count, title.letters.data(), &title.length);
  for (int i = 0; i < count; ++i) {
    int its_value = 0;
    Text name;
    PMPI(T_enum_get_item)(names, i, &its_value, name.letters.data(), &name.length);
    if (its_value == value) return name.get();
  }
  return std::nullopt;
}

std::optional<std::string> read_value(int index, const ValueType& type, MPI_T_enum names) {
  MPI_T_cvar_handle handle{};
  int count = 0;
  if (type.form == ValueType::kUnknown ||
      PMPI(T_cvar_handle_alloc)(index, nullptr, &handle, &count) != MPI_SUCCESS) {
    return std::nullopt;
  }
  // Open MPI copies a text whole, whatever length it has promised; no variable is longer than this.
  const bool is_text = type.form == ValueType::kCharacter;
  std::vector<std::byte> value((count + 1) * type.size + (is_text ? 128 << 10 : 0));
  const int status = PMPI(T_cvar_read)(handle, value.data());
  PMPI(T_cvar_handle_free)(&handle);
  if (status != MPI_SUCCESS) return std::nullopt;
  if (is_text) return type.text_at(value.data());

  std::string text;
  for (int i = 0; i < count; ++i) {
    const std::byte* element = &value[i * type.size];
    const auto name =
        names == nullptr ? std::nullopt : name_of_value(names, type.number_at(element));
    text += (i == 0 ? "" : ",") + name.value_or(type.text_at(element));
  }
  return text;
}

}  // namespace

std::vector<profile::MpiTControlRow> read_controls(Selection& selection) {
  std::vector<profile::MpiTControlRow> rows;
  int count = 0;
  PMPI(T_cvar_get_num)(&count);
  for (int index = 0; index < count; ++index) {
    Text text, description;
    int verbosity = 0, binding = 0, scope = 0;
    MPI_Datatype type{};
    MPI_T_enum names{};
    if (PMPI(T_cvar_get_info)(index, text.letters.data(), &text.length, &verbosity, &type, &names,
                              description.letters.data(), &description.length, &binding,
                              &scope) != MPI_SUCCESS ||
        binding != MPI_T_BIND_NO_OBJECT) {
      continue;
    }
    const std::string name = text.letters.data();
    const char* setting = users_setting(name);
    const bool is_usual = setting != nullptr || std::ranges::count(kImportant, name) > 0;
    if (!selection.offer(name) && !(selection.has_auto() && is_usual)) continue;
    // MPICH gives a choice as a bare number, and for a text the bytes of a pointer.
    const bool is_mpich = name.starts_with(kMpichPrefix);
    const ValueType value_type(type);
    const std::optional<std::string> value = is_mpich && setting != nullptr ? setting
                                             : is_mpich && value_type.form == ValueType::kCharacter
                                                 ? "(its default)"
                                                 : read_value(index, value_type, names);
    if (value) rows.push_back({name, *value, description.get(), setting != nullptr, 1});
  }
  return rows;
}

}  // namespace waitscope::mpi_t
