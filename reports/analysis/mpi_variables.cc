#include "reports/analysis/mpi_variables.h"

#include <algorithm>
#include <map>

#include "aggregator/profile/mpi_t_rows.h"
#include "reports/analysis/catalog.h"
#include "reports/analysis/names.h"
#include "reports/analysis/ordering.h"

namespace waitscope::analysis {

MpiVariables read_mpi_variables(const profile::Tables& shared, const Catalog& catalog) {
  using profile::MpiTKind;
  constexpr std::array kKinds = {"level", "count", "timer", "event"};
  constexpr std::array kMeanings = {"", "unexpected_queue", "posted_queue"};
  MpiVariables variables;
  for (const profile::MpiTControlRow& row : shared.rows<profile::MpiTControlRow>()) {
    variables.controls.push_back({plain_text(row.name), plain_text(row.value),
                                  plain_text(row.description), row.is_set_by_user, row.ranks});
  }
  std::map<std::pair<std::string, MpiTKind>, std::map<Index, double>> sites;
  for (const profile::MpiTSiteRow& row : shared.rows<profile::MpiTSiteRow>()) {
    double& value =
        sites[{row.name, row.kind}][catalog.nodes()[catalog.find_node(row.node)].region];
    value = row.kind == MpiTKind::kLevel ? std::max<double>(value, row.most) : value + row.total;
  }
  for (const profile::MpiTValueRow& row : shared.rows<profile::MpiTValueRow>()) {
    const double unit = row.kind == MpiTKind::kNanoseconds ? 1e-9 : 1;
    MpiValue value{.name = plain_text(row.name),
                   .kind = label_of(row.kind, kKinds),
                   .meaning = label_of(row.meaning, kMeanings),
                   .description = plain_text(row.description),
                   .mean = ratio(unit * row.total, row.ranks),
                   .most = unit * row.most,
                   .most_rank = row.most_rank};
    if (row.kind != MpiTKind::kLevel) value.total = unit * row.total;
    for (const auto& [region, amount] : sites[{row.name, row.kind}]) {
      value.sites.push_back({region, unit * amount});
    }
    sort_largest_first(value.sites, &MpiValueSite::value);
    variables.values.push_back(std::move(value));
  }
  sort_largest_first(variables.controls, &MpiControl::is_set_by_user);
  sort_largest_first(variables.values, [](const MpiValue& each) { return each.most > 0; });
  return variables;
}

}  // namespace waitscope::analysis
