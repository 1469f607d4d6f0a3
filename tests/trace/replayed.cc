#include "tests/trace/replayed.h"

#include "aggregator/profile/trace_rows.h"

namespace waitscope::test {
namespace {

constexpr const char* kPatternNames[profile::kWaitPatternCount] = {
    "late_sender", "late_receiver", "all_to_all", "one_to_all", "all_to_one",
    "scan",        "one_sided",     "barrier",    "tasks",      "lock"};

struct NodeNames : trace::Observer {
  explicit NodeNames(const trace::Definitions& definitions) : definitions(definitions) {}

  void on_node(const trace::TraceNode& node) override {
    names[node.id] = node.region == trace::kNoIndex ? "-" : definitions.regions[node.region].name;
  }

  const trace::Definitions& definitions;
  std::map<Id, std::string> names;
};

}  // namespace

Replayed::Replayed(const std::string& anchor, const trace::ClockCorrections& corrections) {
  const trace::Archive archive(anchor);
  NodeNames nodes(archive.definitions());
  result = trace::replay(archive, {.observer = &nodes, .corrections = corrections});
  for (std::size_t rank = 0; rank < result.ranks.size(); ++rank) {
    const auto place = [&](const auto& row) {
      return std::to_string(rank) + "." + std::to_string(row.thread) + " " + nodes.names[row.node];
    };
    for (const auto& row : result.ranks[rank].rows<profile::ExactWaitRow>()) {
      const bool is_known = row.late_rank != profile::kOtherRanks;
      waits[place(row) + " " + kPatternNames[static_cast<int>(row.pattern)] + " " +
            (is_known ? std::to_string(row.late_rank) : "?")] += row.wait_ns;
    }
    for (const auto& row : result.ranks[rank].rows<profile::CriticalRow>()) {
      path[place(row)] += row.critical_ns;
    }
  }
}

std::string text_of(const Amounts& amounts) {
  std::string text;
  for (const auto& [key, ns] : amounts) {
    if (ns > 0) text += (text.empty() ? "" : ", ") + key + "=" + std::to_string(ns);
  }
  return text;
}

}  // namespace waitscope::test
