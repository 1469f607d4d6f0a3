#include "reports/analysis/stretch_namer.h"

#include "aggregator/profile/sample_rows.h"
#include "aggregator/profile/wait_rows.h"

namespace waitscope::analysis {

StretchNamer::StretchNamer(const profile::Tables& shared,
                           const std::vector<profile::StretchRow>& stretches, Catalog& catalog)
    : catalog_(catalog) {
  struct Group {
    double critical_ns = 0;
    double busy_ns = 0;
    double weight = 0;
    std::map<std::uint32_t, Tally> by_duration;
  };
  std::map<Key, Group> groups;
  for (const profile::StretchRow& row : stretches) {
    next_waits_[{row.node, row.next}] = row.next_wait;
    Group& group = groups[{row.node, row.next_wait}];
    group.critical_ns += static_cast<double>(row.critical_ns);
    group.busy_ns += static_cast<double>(row.busy_ns);
  }
  for (const auto& row : shared.rows<profile::LeadUpRow>()) {
    const auto group = groups.find({row.node, row.first_call});
    if (group == groups.end()) continue;
    const Index path = catalog.locate(catalog.find_node(row.node), row.frame).path;
    const auto weight = static_cast<double>(row.weight);
    all_lead_ups_[row.node][path] += weight;
    group->second.by_duration[row.duration_class][path] += weight;
    group->second.weight += weight;
  }
  for (const auto& [key, group] : groups) {
    double wanted = group.weight * ratio(group.critical_ns, group.busy_ns);
    for (const auto& [duration, paths] : group.by_duration) {
      if (wanted <= 0) break;
      const double share = std::min(1.0, ratio(wanted, sum_of(paths)));
      for (const auto& [path, weight] : paths) lead_ups_[key][path] += share * weight;
      wanted -= sum_of(paths);
    }
  }
}

void StretchNamer::turn_to(const RankData& rank) {
  own_.clear();
  for (const auto& row : rank.tables.rows<profile::SampleRow>()) {
    const Index node = catalog_.find_node(row.node);
    if (row.is_startup || time_class_of(catalog_.nodes()[node].kind) != TimeClass::kCompute)
      continue;
    own_[{row.thread, row.node}][catalog_.locate(node, row.frame).path] +=
        static_cast<double>(row.weight);
  }
}

Tally StretchNamer::mix_of(const profile::CriticalRow& row) const {
  const auto own = own_.find({row.thread, row.node});
  if (own == own_.end()) return {};
  const auto next_wait = next_waits_.find({row.node, row.next});
  const auto lead_up =
      lead_ups_.find({row.node, next_wait == next_waits_.end() ? 0 : next_wait->second});
  const auto all = all_lead_ups_.find(row.node);
  Tally mix;
  if (lead_up != lead_ups_.end()) {
    mix = lead_up->second;
    std::erase_if(mix, [&](const auto& entry) { return !own->second.contains(entry.first); });
  } else {
    // What never led up to a wait, as before MPI_Finalize. A short stretch has no sample at all.
    mix = own->second;
    if (all == all_lead_ups_.end()) return mix;
    std::erase_if(mix, [&](const auto& entry) { return all->second.contains(entry.first); });
  }
  return sum_of(mix) > 0 ? mix : Tally{};
}

}  // namespace waitscope::analysis
