#include "reports/analysis/diagnosis/diagnoser.h"

#include "reports/analysis/diagnosis/wait_split.h"

namespace waitscope::analysis {

struct Diagnoser::Parts {
  WaitSplit split;
};

Diagnoser::Diagnoser(const profile::Profile& profile, Catalog& catalog, const Analysis&)
    : parts_(new Parts{{profile, catalog}}) {}

Diagnoser::~Diagnoser() = default;

void Diagnoser::split_waits(RankData& data) { parts_->split.split(data); }

void Diagnoser::add_rank(const RankData&, const Rank&) {}

Diagnosis Diagnoser::finish(const Analysis&) { return {}; }

}  // namespace waitscope::analysis
