#include "reports/analysis/rank_reader.h"

#include <future>
#include <utility>

namespace waitscope::analysis {
namespace {

// Enough to be worth a thread, and few enough to stay in the processor's cache.
constexpr std::size_t kCellsPerBatch = 1 << 18;

std::size_t cells_in(const profile::Tables& tables) {
  std::size_t cells = 64;
  for (const profile::Table& table : tables.all()) {
    cells += table.name.size() / 8;
    for (const profile::Column& column : table.columns) {
      cells += 1 + column.name.size() / 8 + column.size();
      for (const std::string& text : column.texts) cells += text.size() / 8;
    }
  }
  return cells;
}

}  // namespace

void for_each_rank(const profile::Profile& profile, const Catalog& catalog, double last_arrival_s,
                   const std::function<void(RankData&)>& use) {
  auto next = profile.ranks.begin();
  std::vector<RankData> used;
  const auto read_batch = [&] {
    // Freeing is far cheaper for the thread that allocated.
    used.clear();
    std::vector<RankData> batch;
    for (std::size_t cells = 0; next != profile.ranks.end() && cells < kCellsPerBatch; ++next) {
      cells += cells_in(batch.emplace_back(*next, catalog, last_arrival_s).tables);
    }
    return batch;
  };
  for (std::vector<RankData> batch = read_batch(); !batch.empty();) {
    auto ahead = next == profile.ranks.end() ? std::async(std::launch::deferred, read_batch)
                                             : std::async(read_batch);
    for (RankData& rank : batch) use(rank);
    used = std::exchange(batch, ahead.get());
  }
}

}  // namespace waitscope::analysis
