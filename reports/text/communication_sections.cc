#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "aggregator/profile/mpi_rows.h"
#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using namespace analysis;

std::string pair_section(const Communication& communication) {
  std::vector<Traffic> pairs(std::min(communication.between_ranks.size(), kMostRows / 2));
  if (pairs.empty()) return "";
  std::ranges::partial_sort_copy(communication.between_ranks, pairs, std::greater<>(),
                                 &Traffic::bytes, &Traffic::bytes);
  return table_section("Messages between ranks: the heaviest pairs",
                       Table({"from", "to", "messages", "bytes", "mean size"}), pairs,
                       [](const Traffic& pair) {
                         return Cells{std::to_string(pair.from), std::to_string(pair.to),
                                      count_text(pair.count), bytes_text(pair.bytes),
                                      bytes_text(ratio(pair.bytes, pair.count))};
                       }) +
         fmt::format("\n  In all: {} with {}, between {}.\n",
                     counted(communication.messages, "message"), bytes_text(communication.bytes),
                     counted(communication.between_ranks.size(), "pair"));
}

std::string power_of_two_text(std::uint32_t exponent) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB"};
  return fmt::format("{} {}", 1 << exponent % 10, kUnits[exponent / 10]);
}

std::string size_section(const Analysis& analysis) {
  struct Bucket {
    std::uint64_t count = 0;
    std::uint64_t most = 0;
    const Region* most_at = nullptr;
  };
  std::map<std::uint32_t, Bucket> buckets;
  for (const Region& region : analysis.regions) {
    for (const Detail& detail : region.details) {
      if (detail.metric != profile::kMessageSizes || detail.index >= profile::kSizeBuckets)
        continue;
      Bucket& bucket = buckets[detail.index];
      bucket.count += detail.value;
      if (detail.value >= bucket.most) bucket = {bucket.count, detail.value, &region};
    }
  }
  Table table({"at least", "operations", "<most of them at"});
  for (const auto& [index, bucket] : buckets) {
    table.add({index == 0 ? "0 B" : power_of_two_text(index - 1), count_text(bucket.count),
               region_text(analysis, *bucket.most_at)});
  }
  return table.empty() ? "" : heading("Sizes of sends, receives and collectives") + table.text();
}

std::string communicator_section(const Communication& communication) {
  std::vector<Communicator> used = communication.communicators;
  std::erase_if(used,
                [](const Communicator& each) { return each.collectives + each.messages == 0; });
  const Table table({"ranks", "collective calls", "sent", "messages", "sent", "<communicator"});
  return table_section("Communicators", table, used, [](const Communicator& each) {
    return Cells{count_text(each.size),
                 count_text(each.collectives),
                 bytes_text(each.collective_bytes_sent),
                 count_text(each.messages),
                 bytes_text(each.bytes),
                 clipped(each.name, kNameWidth)};
  });
}

}  // namespace

std::string communication_sections(const Analysis& analysis) {
  return pair_section(analysis.communication) + size_section(analysis) +
         communicator_section(analysis.communication);
}

}  // namespace waitscope::text
