#include "tests/end_to_end/probes/recorded.h"

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/run_rows.h"

namespace waitscope::test {
namespace {

template <typename Row>
Row row_with_id(const profile::Tables& tables, Id id) {
  for (const Row& row : tables.rows<Row>()) {
    if (row.id == id) return row;
  }
  throw std::runtime_error(std::string("an id is not defined in ") + Row::kTable);
}

}  // namespace

Recorded::Recorded(const Launch& how) : Run(launch_or_throw(how)) {
  const profile::Profile profile = merge::load_run(directory);
  shared = profile.shared;
  own = profile.ranks.at(0).tables();
}

std::string Recorded::region_of(Id node) const {
  return row_with_id<profile::RegionRow>(shared, row_with_id<profile::NodeRow>(shared, node).region)
      .name;
}

std::string Recorded::name_of(Id frame) const {
  const auto place = row_with_id<profile::FrameRow>(shared, frame);
  std::string name;
  for (const auto& symbol : shared.rows<profile::SymbolRow>()) {
    if (symbol.module == place.module && symbol.offset == place.offset) name = symbol.function;
  }
  return name;
}

std::vector<std::string> Recorded::stack_of(Id frame) const {
  std::vector<std::string> names;
  for (; frame > profile::kSiteOnly; frame = row_with_id<profile::FrameRow>(shared, frame).caller) {
    names.push_back(name_of(frame));
  }
  return names;
}

bool Recorded::measured(const std::string& topic) const {
  return sum<profile::SettingRow>(shared, [&](const profile::SettingRow& row) {
           return row.section == "measured" && row.name == topic;
         }) != 0;
}

}  // namespace waitscope::test
