#include "aggregator/profile/tables.h"

#include <algorithm>
#include <compare>
#include <iterator>
#include <numeric>

namespace waitscope::profile {
namespace {

std::strong_ordering compare(const Column& column, std::size_t left, std::size_t right) {
  return column.texts.empty() ? column.numbers[left] <=> column.numbers[right]
                              : column.texts[left] <=> column.texts[right];
}

std::strong_ordering compare_keys(const Table& table, std::size_t left, std::size_t right) {
  for (const Column& column : table.columns) {
    if (column.combine != Combine::kKey) continue;
    if (const auto order = compare(column, left, right); order != 0) return order;
  }
  return std::strong_ordering::equal;
}

void combine_rows(Table& table, std::size_t into, std::size_t from) {
  // Whether `from` wins the current least or most column. Followers break a tie, in order.
  auto order = std::strong_ordering::equal;
  for (Column& column : table.columns) {
    if (column.combine == Combine::kKey) continue;
    if (column.combine == Combine::kSum) {
      if (column.texts.empty()) column.numbers[into] += column.numbers[from];
      continue;
    }
    if (column.combine == Combine::kMost) {
      order = compare(column, into, from);
    } else if (column.combine == Combine::kLeast || order == 0) {
      order = compare(column, from, into);
    }
    if (order >= 0) continue;
    if (column.texts.empty()) {
      column.numbers[into] = column.numbers[from];
    } else {
      column.texts[into] = std::move(column.texts[from]);
    }
  }
}

template <typename Value>
void keep_rows(std::vector<Value>& values, const std::vector<std::size_t>& rows) {
  if (values.empty()) return;
  std::vector<Value> kept;
  kept.reserve(rows.size());
  for (const std::size_t row : rows) kept.push_back(std::move(values[row]));
  values = std::move(kept);
}

// The first `sorted_rows` rows are in order already.
void normalise(Table& table, std::size_t sorted_rows) {
  std::vector<std::size_t> order(table.size());
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](std::size_t left, std::size_t right) {
    return compare_keys(table, left, right) < 0;
  };
  const auto middle = order.begin() + sorted_rows;
  if (!std::is_sorted(middle, order.end(), before)) std::sort(middle, order.end(), before);
  std::inplace_merge(order.begin(), middle, order.end(), before);

  std::vector<std::size_t> kept;
  for (const std::size_t row : order) {
    if (!kept.empty() && compare_keys(table, kept.back(), row) == 0) {
      combine_rows(table, kept.back(), row);
    } else if (table.row_limit == 0 || kept.size() < table.row_limit) {
      kept.push_back(row);
    }
  }
  for (Column& column : table.columns) {
    keep_rows(column.numbers, kept);
    keep_rows(column.texts, kept);
  }
}

bool same_shape(const Column& left, const Column& right) {
  return left.name == right.name && left.combine == right.combine &&
         left.texts.empty() == right.texts.empty();
}

void append(Table& into, Table from) {
  if (!std::ranges::equal(into.columns, from.columns, same_shape)) {
    throw FormatError("its parts come from different versions of Waitscope");
  }
  for (std::size_t i = 0; i < into.columns.size(); ++i) {
    Column& column = into.columns[i];
    std::ranges::copy(from.columns[i].numbers, std::back_inserter(column.numbers));
    std::ranges::move(from.columns[i].texts, std::back_inserter(column.texts));
  }
}

}  // namespace

const Column* Table::find(std::string_view column_name) const {
  const auto found = std::ranges::find(columns, column_name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

// Out of line, to keep the many files that use tables quick to compile.
Tables::Tables() = default;
Tables::Tables(std::vector<Table> sorted_tables) : tables_(std::move(sorted_tables)) {}
Tables::Tables(const Tables&) = default;
Tables::Tables(Tables&&) noexcept = default;
Tables::~Tables() = default;
bool Tables::operator==(const Tables&) const = default;

Tables& Tables::operator=(Tables other) noexcept {
  tables_.swap(other.tables_);
  return *this;
}

void Tables::add(Table table) {
  if (table.size() == 0) return;
  auto place = std::ranges::lower_bound(tables_, table.name, {}, &Table::name);
  std::size_t sorted_rows = 0;
  if (place != tables_.end() && place->name == table.name) {
    sorted_rows = place->size();
    append(*place, std::move(table));
  } else {
    place = tables_.insert(place, std::move(table));
  }
  normalise(*place, sorted_rows);
}

void Tables::merge(Tables other) {
  for (Table& table : other.tables_) add(std::move(table));
}

void Tables::remove(std::string_view name) {
  std::erase_if(tables_, [&](const Table& table) { return table.name == name; });
}

const Table* Tables::find(std::string_view name) const {
  const auto found = std::ranges::find(tables_, name, &Table::name);
  return found == tables_.end() ? nullptr : &*found;
}

}  // namespace waitscope::profile
