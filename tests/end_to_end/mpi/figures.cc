#include "tests/end_to_end/mpi/figures.h"

#include <boost/test/unit_test.hpp>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/mpi_rows.h"
#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/run_rows.h"
#include "support/words.h"

namespace waitscope::test {
namespace {

using namespace profile;

std::string pair_name(std::uint32_t from, std::uint32_t to) {
  return std::to_string(from) + ">" + std::to_string(to);
}

void add_messages(Figures& figures, const std::string& pair, double count, double bytes) {
  if (count == 0) return;
  figures[pair + ".messages"] += count;
  figures[pair + ".bytes"] += bytes;
}

std::map<Id, std::string> mpi_functions_by_node(const Tables& shared) {
  std::map<Id, std::string> regions;
  std::map<Id, std::string> nodes;
  for (const RegionRow& region : shared.rows<RegionRow>()) {
    if (is_mpi(region.kind)) regions[region.id] = region.name;
  }
  for (const NodeRow& node : shared.rows<NodeRow>()) {
    if (regions.contains(node.region)) nodes[node.id] = regions[node.region];
  }
  return nodes;
}

}  // namespace

Figures figures_in(const std::string& directory) {
  const Profile profile = merge::load_run(directory);
  const auto functions = mpi_functions_by_node(profile.shared);
  Figures figures;
  Figures sent;
  Figures received;
  for (const PackedRank& rank : profile.ranks) {
    const Tables tables = rank.tables();
    for (const MeasureRow& row : tables.rows<MeasureRow>()) {
      if (!functions.contains(row.node)) continue;
      const std::string& name = functions.at(row.node);
      figures[name + ".visits"] += row.visits;
      figures[name + ".sent"] += row.bytes_sent;
      figures[name + ".received"] += row.bytes_received;
    }
    for (const MessageRow& row : tables.rows<MessageRow>()) {
      if (row.peer == kOutsideWorld) continue;
      add_messages(sent, pair_name(rank.rank, row.peer), row.messages_sent, row.bytes_sent);
      add_messages(received, pair_name(row.peer, rank.rank), row.messages_received,
                   row.bytes_received);
    }
  }
  if (profile.ranks.size() == profile.shared.only_row<RunRow>().ranks) {
    for (const auto& [name, value] : sent) BOOST_TEST(received[name] == value, "received " << name);
    BOOST_TEST(received.size() == sent.size());
  }
  figures.merge(sent);
  return figures;
}

void check_expected(const Run& run) {
  Figures expected;
  for (const std::string& line : split(run.out, "\n")) {
    const std::vector<std::string> words = split(line, " ");
    if (words.size() == 3 && contains(words[1], ".")) expected[words[1]] += std::stod(words[2]);
  }
  BOOST_TEST(!expected.empty());
  Figures found = figures_in(run.directory);
  for (const auto& [figure, value] : expected) found.emplace(figure, 0);
  for (const auto& [figure, value] : found) {
    if (figure.ends_with(".visits") && !expected.contains(figure)) continue;
    BOOST_TEST(value == expected[figure],
               figure << " is " << value << ", not " << expected[figure]);
  }
}

std::string mpi_program(const std::string& source, const std::string& flags) {
  return build({.source = "mpi/" + source,
                .mpi = true,
                .compiler = Compiler::kGcc,
                .flags = "-w -O1 " + flags});
}

}  // namespace waitscope::test
