#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "aggregator/profile/row.h"

namespace waitscope::profile {

// The bytes are not a profile that this version can read; what() says why.
struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Holds either numbers or texts.
struct Column {
  std::string name;
  Combine combine = Combine::kKey;
  std::vector<std::uint64_t> numbers;
  std::vector<std::string> texts;

  std::size_t size() const { return numbers.size() + texts.size(); }
  bool operator==(const Column&) const = default;
};

struct Table {
  std::string name;
  std::uint64_t row_limit = 0;  // 0 for none.
  std::vector<Column> columns;  // Of one length.

  std::size_t size() const { return columns.empty() ? 0 : columns.front().size(); }
  const Column* find(std::string_view column_name) const;
  bool operator==(const Table&) const = default;
};

// Tables by name, each sorted by its keys with one row per key. Adding is commutative and
// associative, so any order of merging gives the same result.
class Tables {
 public:
  Tables();
  explicit Tables(std::vector<Table> sorted_tables);
  Tables(const Tables&);
  Tables(Tables&&) noexcept;
  Tables& operator=(Tables) noexcept;
  ~Tables();

  // Each call costs a pass over the table, so gather rows first.
  template <typename Row>
  void add(const std::vector<Row>& rows);
  void add(Table table);
  void merge(Tables other);
  void remove(std::string_view name);

  template <typename Row>
  std::vector<Row> rows() const;
  // The row of a table that has one, or zeros.
  template <typename Row>
  Row only_row() const {
    const std::vector<Row> all = rows<Row>();
    return all.empty() ? Row{} : all.front();
  }

  const Table* find(std::string_view name) const;
  const std::vector<Table>& all() const { return tables_; }
  bool operator==(const Tables&) const;

 private:
  std::vector<Table> tables_;
};

namespace detail {

template <typename Row, typename Value>
void fill_column(Table& table, const std::vector<Row>& rows, ColumnSpec<Row, Value> spec) {
  Column& column = table.columns.emplace_back();
  column.name = spec.name;
  column.combine = spec.combine;
  if constexpr (std::is_same_v<Value, std::string>) {
    for (const Row& row : rows) column.texts.push_back(row.*spec.member);
  } else {
    static_assert(std::is_integral_v<Value> || std::is_enum_v<Value>);
    column.numbers.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      column.numbers[i] = static_cast<std::uint64_t>(rows[i].*spec.member);
    }
  }
}

template <typename Row, typename Value>
void read_column(const Table& table, std::vector<Row>& rows, ColumnSpec<Row, Value> spec) {
  const Column* column = table.find(spec.name);
  if (column == nullptr) return;
  if constexpr (std::is_same_v<Value, std::string>) {
    for (std::size_t i = 0; i < column->texts.size(); ++i) rows[i].*spec.member = column->texts[i];
  } else {
    for (std::size_t i = 0; i < column->numbers.size(); ++i) {
      rows[i].*spec.member = static_cast<Value>(column->numbers[i]);
    }
  }
}

}  // namespace detail

template <typename Row>
void Tables::add(const std::vector<Row>& rows) {
  Table table{.name = Row::kTable};
  if constexpr (requires { Row::kRowLimit; }) table.row_limit = Row::kRowLimit;
  std::apply([&](auto... spec) { (detail::fill_column(table, rows, spec), ...); }, Row::columns());
  add(std::move(table));
}

template <typename Row>
std::vector<Row> Tables::rows() const {
  const Table* table = find(Row::kTable);
  if (table == nullptr) return {};
  std::vector<Row> rows(table->size());
  std::apply([&](auto... spec) { (detail::read_column(*table, rows, spec), ...); }, Row::columns());
  return rows;
}

}  // namespace waitscope::profile
