#pragma once

#include "reports/analysis/analysis.h"
#include "reports/analysis/diagnosis/finding.h"
#include "reports/export/json_writer.h"

namespace waitscope::exports {

// Writes "findings", "wait_sites", "waits" and "diagnosis" into the open object.
void write_diagnosis(JsonWriter& json, const analysis::Analysis& analysis,
                     const analysis::Diagnosis& diagnosis);

}  // namespace waitscope::exports
