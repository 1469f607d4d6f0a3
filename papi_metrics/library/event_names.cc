#include "papi_metrics/library/event_names.h"

#include <algorithm>

#include "support/words.h"

namespace waitscope::papi {
namespace {

constexpr NamedSet kSets[] = {
    {"ipc", "PAPI_TOT_INS PAPI_TOT_CYC"},
    {"flops", "PAPI_FP_OPS PAPI_DP_OPS PAPI_SP_OPS"},
    {"cache", "PAPI_L1_DCA PAPI_L1_DCM PAPI_L2_DCM PAPI_TOT_INS"},
    {"memory", "PAPI_L3_TCA PAPI_L3_TCM PAPI_TOT_INS"},
    {"branch", "PAPI_BR_INS PAPI_BR_MSP PAPI_TOT_INS"},
    {"tlb", "PAPI_TLB_DM PAPI_TOT_INS"},
    {"os", "perf::PAGE-FAULTS perf::MAJOR-FAULTS perf::TASK-CLOCK"},
};

}  // namespace

std::vector<std::string> NamedSet::events() const { return split(members, " "); }

std::span<const NamedSet> named_sets() { return kSets; }

const NamedSet* find_set(std::string_view word) {
  const std::string name = lower_case(word);
  const auto* found = std::ranges::find(kSets, name, &NamedSet::name);
  return found == std::end(kSets) ? nullptr : found;
}

std::string usual_spelling(std::string_view event) {
  // Components other than the processor's have their own rules, and mind the case.
  if (event.find(":::") != event.npos) return std::string(event);
  std::string spelling = lower_case(event);
  const std::size_t prefix = spelling.find("::");
  const std::size_t begin = prefix == spelling.npos ? 0 : prefix + 2;
  for (std::size_t i = begin; i < spelling.size() && spelling[i] != ':'; ++i) {
    if (spelling[i] >= 'a' && spelling[i] <= 'z') spelling[i] += 'A' - 'a';
  }
  return spelling;
}

std::string with_needed_modes(const std::string& event) {
  const bool is_schedulers = event.ends_with("SWITCHES") || event.ends_with("MIGRATIONS") ||
                             event == "CS" || event == "perf::CS";
  return is_schedulers ? event + ":u=1:k=1" : event;
}

}  // namespace waitscope::papi
