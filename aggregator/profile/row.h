#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include "support/id.h"

// A kind of row is a flat struct of integers, enums, bools and strings that names its table and
// columns:
//
//   struct MessageRow {
//     std::uint32_t peer;
//     std::uint64_t bytes;
//     WAITSCOPE_TABLE(MessageRow, "messages", KEY(peer), SUM(bytes));
//   };
//
// Nothing else needs to know it: storing and merging follow from the columns. Member names are
// stored, so they are part of the file format; a column that a file lacks reads as zero.
// With `static constexpr std::uint64_t kRowLimit`, a table keeps only that many smallest keys.
namespace waitscope::profile {

// What becomes of a column when two rows have the same keys. The numbers are stored.
enum class Combine : std::uint8_t {
  kKey = 0,
  kSum = 1,
  kLeast = 2,  // Also for a fact on which all rows agree.
  kMost = 3,
  kFollow = 4,  // Taken from the row that won the least or most column before it.
};

template <typename Row, typename Value>
struct ColumnSpec {
  const char* name;
  Combine combine;
  Value Row::* member;
};

template <typename Row, typename Value>
constexpr auto column(const char* name, Combine combine, Value Row::* member) {
  return ColumnSpec<Row, Value>{name, combine, member};
}

}  // namespace waitscope::profile

#define WAITSCOPE_COLUMN(member, combine) \
  ::waitscope::profile::column(#member, ::waitscope::profile::Combine::combine, &Row::member)
#define KEY(member) WAITSCOPE_COLUMN(member, kKey)
#define SUM(member) WAITSCOPE_COLUMN(member, kSum)
#define LEAST(member) WAITSCOPE_COLUMN(member, kLeast)
#define MOST(member) WAITSCOPE_COLUMN(member, kMost)
#define FOLLOW(member) WAITSCOPE_COLUMN(member, kFollow)

#define WAITSCOPE_TABLE(Type, name, ...)        \
  static constexpr auto columns() {             \
    using Row = Type;                           \
    return std::tuple{__VA_ARGS__};             \
  }                                             \
  bool operator==(const Type&) const = default; \
  static constexpr const char* kTable = name
