#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "mpit_plugin/library.h"

namespace waitscope::mpi_t {

// Call it once, before MPI_Init.
void open_interface();

// MPI_T's functions may be called while one lives.
class InterfaceInUse {
 public:
  InterfaceInUse();
  InterfaceInUse(const InterfaceInUse&) = delete;
  ~InterfaceInUse();
};

// Room for one of the names or descriptions that MPI_T gives.
struct Text {
  std::array<char, 512> letters{};
  int length = letters.size() - 1;

  // On one line.
  std::string get() const;
};

// How the elements of a variable are stored.
struct ValueType {
  enum Form { kUnknown, kSigned, kUnsigned, kDouble, kCharacter };

  explicit ValueType(MPI_Datatype type);
  double number_at(const std::byte* element) const;
  std::string text_at(const std::byte* element) const;

  Form form = kUnknown;
  int size = 0;
};

}  // namespace waitscope::mpi_t
