#include "mpit_plugin/mpi_t/interface.h"

#include <fmt/core.h>

#include <atomic>
#include <cstring>
#include <stdexcept>

#include "support/words.h"

namespace waitscope::mpi_t {
namespace {

// Open MPI's MPI_T_init_thread loads every plugin, which takes 0.2 s and publishes variables that
// crash when read, and it can lower the program's thread level. MPI_Init has set up all that we
// read, so there we only raise the count of MPI_T's users while we are one.
constinit std::uint32_t* open_mpi_users = nullptr;

template <typename Value>
Value load(const std::byte* element) {
  Value value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

std::uint64_t unsigned_at(const std::byte* element, int size) {
  if (size == 1) return load<std::uint8_t>(element);
  return size == 4 ? load<std::uint32_t>(element) : load<std::uint64_t>(element);
}

std::int64_t signed_at(const std::byte* element, int size) {
  return size == 4 ? load<std::int32_t>(element) : load<std::int64_t>(element);
}

}  // namespace

void open_interface() {
  open_mpi_users = static_cast<std::uint32_t*>(mpi::find_symbol("ompi_mpit_init_count"));
  if (open_mpi_users != nullptr) return;
  // Never given back: MPICH crashes on any use of MPI_T after its last user has left.
  int provided = 0;
  if (PMPI(T_init_thread)(MPI_THREAD_MULTIPLE, &provided) != MPI_SUCCESS) {
    throw std::runtime_error("MPI_T does not start");
  }
}

InterfaceInUse::InterfaceInUse() {
  if (open_mpi_users != nullptr) ++std::atomic_ref(*open_mpi_users);
}

InterfaceInUse::~InterfaceInUse() {
  if (open_mpi_users != nullptr) --std::atomic_ref(*open_mpi_users);
}

std::string Text::get() const {
  std::string line;
  for (const std::string& word : split(letters.data(), " \t\n")) {
    line += (line.empty() ? "" : " ") + word;
  }
  return line;
}

ValueType::ValueType(MPI_Datatype type) {
  Text text;
  PMPI(Type_get_name)(type, text.letters.data(), &text.length);
  PMPI(Type_size)(type, &size);
  const std::string_view name = text.letters.data();
  if (name == "MPI_CHAR") {
    form = kCharacter;
  } else if (name == "MPI_DOUBLE") {
    form = kDouble;
  } else if (name.starts_with("MPI_U") || name == "MPI_C_BOOL") {
    if (size == 1 || size == 4 || size == 8) form = kUnsigned;
  } else if (size == 4 || size == 8) {
    form = kSigned;
  }
}

double ValueType::number_at(const std::byte* element) const {
  if (form == kDouble) return load<double>(element);
  return form == kSigned ? static_cast<double>(signed_at(element, size))
                         : static_cast<double>(unsigned_at(element, size));
}

std::string ValueType::text_at(const std::byte* element) const {
  if (form == kCharacter) return reinterpret_cast<const char*>(element);
  if (form == kDouble) return fmt::format("{}", load<double>(element));
  return form == kSigned ? std::to_string(signed_at(element, size))
                         : std::to_string(unsigned_at(element, size));
}

}  // namespace waitscope::mpi_t
