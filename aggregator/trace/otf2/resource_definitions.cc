#include "aggregator/trace/otf2/resource_definitions.h"

#include "aggregator/profile/counter_rows.h"
#include "aggregator/profile/io_rows.h"
#include "aggregator/record/trace_notes.h"
#include "aggregator/trace/otf2/part_rows.h"

namespace waitscope::trace::otf2 {
namespace {

constexpr OTF2_IoParadigmRef kPosix = 0;
constexpr OTF2_IoParadigmRef kMpiIo = 1;

}  // namespace

ResourceDefinitions::ResourceDefinitions(GlobalWriter& writer, const profile::Tables& shared)
    : writer_(writer) {
  for (const auto& row : shared.rows<profile::CounterEventRow>()) event_names_[row.id] = row.name;
  writer.write(OTF2_GlobalDefWriter_WriteIoParadigm, kPosix, writer.text("POSIX"),
               writer.text("POSIX I/O"), OTF2_IO_PARADIGM_CLASS_SERIAL, OTF2_IO_PARADIGM_FLAG_OS, 0,
               nullptr, nullptr, nullptr);
  writer.write(OTF2_GlobalDefWriter_WriteIoParadigm, kMpiIo, writer.text("MPI-IO"),
               writer.text("MPI I/O"), OTF2_IO_PARADIGM_CLASS_PARALLEL, OTF2_IO_PARADIGM_FLAG_NONE,
               0, nullptr, nullptr, nullptr);
}

// A rank has one handle for each file, open throughout, and one for all of its MPI files.
std::vector<std::uint32_t> ResourceDefinitions::add_files(const profile::Tables& part,
                                                          const profile::Tables& figures) {
  std::unordered_map<Id, std::string> paths = {{record::notes::Transfer::kMpiIo, "(MPI files)"}};
  for (const auto& row : figures.rows<profile::IoFileRow>()) paths[row.id] = row.path;
  std::vector<std::uint32_t> handles;
  for (const FileRefRow& row : part.rows<FileRefRow>()) {
    const OTF2_StringRef path = writer_.text(paths[row.file]);
    const OTF2_IoFileRef file = files_.of(row.file, [&](std::uint32_t ref) {
      writer_.write(OTF2_GlobalDefWriter_WriteIoRegularFile, ref, path, kWholeMachine);
    });
    writer_.write(OTF2_GlobalDefWriter_WriteIoHandle, handle_count_, path, file,
                  row.file == record::notes::Transfer::kMpiIo ? kMpiIo : kPosix,
                  OTF2_IO_HANDLE_FLAG_PRE_CREATED, OTF2_UNDEFINED_COMM, OTF2_UNDEFINED_IO_HANDLE);
    writer_.write(OTF2_GlobalDefWriter_WriteIoPreCreatedHandleState, handle_count_,
                  OTF2_IO_ACCESS_MODE_READ_WRITE, OTF2_IO_STATUS_FLAG_NONE);
    handles.push_back(handle_count_++);
  }
  return handles;
}

std::vector<std::uint32_t> ResourceDefinitions::add_metrics(const profile::Tables& part) {
  std::vector<std::vector<OTF2_MetricMemberRef>> sets;
  for (const MetricRefRow& row : part.rows<MetricRefRow>()) {
    if (row.index == 0) sets.emplace_back();
    sets.back().push_back(members_.of(row.event, [&](std::uint32_t ref) {
      writer_.write(OTF2_GlobalDefWriter_WriteMetricMember, ref,
                    writer_.text(event_names_[row.event]), writer_.text(""), OTF2_METRIC_TYPE_PAPI,
                    OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0,
                    writer_.text("#"));
    }));
  }
  std::vector<std::uint32_t> metrics;
  for (const std::vector<OTF2_MetricMemberRef>& set : sets) {
    Id id = 0;
    for (const OTF2_MetricMemberRef member : set) id = combine(id, member);
    metrics.push_back(metrics_.of(id, [&](std::uint32_t ref) {
      writer_.write(OTF2_GlobalDefWriter_WriteMetricClass, ref, set.size(), set.data(),
                    OTF2_METRIC_SYNCHRONOUS, OTF2_RECORDER_KIND_CPU);
    }));
  }
  return metrics;
}

}  // namespace waitscope::trace::otf2
