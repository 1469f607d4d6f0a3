#include "aggregator/trace/otf2/region_definition.h"

#include <map>

#include "aggregator/record/trace_notes.h"

namespace waitscope::trace::otf2 {
namespace {

using profile::RegionKind;

OTF2_RegionRole collective_role(std::uint8_t operation) {
  switch (operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
      return OTF2_REGION_ROLE_BARRIER;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
      return OTF2_REGION_ROLE_COLL_ONE2ALL;
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_GATHERV:
    case OTF2_COLLECTIVE_OP_REDUCE:
      return OTF2_REGION_ROLE_COLL_ALL2ONE;
    case OTF2_COLLECTIVE_OP_SCAN:
    case OTF2_COLLECTIVE_OP_EXSCAN:
    case record::notes::kCreatesHandle:
    case record::notes::kAmongNeighbours:
      return OTF2_REGION_ROLE_COLL_OTHER;
    default:
      return OTF2_REGION_ROLE_COLL_ALL2ALL;
  }
}

OTF2_RegionRole openmp_role(const RegionDefinition& region) {
  static const std::map<std::string_view, OTF2_RegionRole> kRoles = {
      {"omp parallel", OTF2_REGION_ROLE_PARALLEL},  {"omp teams", OTF2_REGION_ROLE_PARALLEL},
      {"omp for", OTF2_REGION_ROLE_LOOP},           {"omp distribute", OTF2_REGION_ROLE_LOOP},
      {"omp taskloop", OTF2_REGION_ROLE_LOOP},      {"omp sections", OTF2_REGION_ROLE_SECTIONS},
      {"omp single", OTF2_REGION_ROLE_SINGLE},      {"omp workshare", OTF2_REGION_ROLE_WORKSHARE},
      {"omp masked", OTF2_REGION_ROLE_MASTER},      {"omp task", OTF2_REGION_ROLE_TASK},
      {"omp taskwait", OTF2_REGION_ROLE_TASK_WAIT}, {"omp taskgroup", OTF2_REGION_ROLE_TASK_WAIT},
      {"omp critical", OTF2_REGION_ROLE_CRITICAL},  {"omp ordered", OTF2_REGION_ROLE_ORDERED},
      {"omp atomic", OTF2_REGION_ROLE_ATOMIC},      {"omp lock", OTF2_REGION_ROLE_WRAPPER},
      {"omp test lock", OTF2_REGION_ROLE_WRAPPER}};
  if (const auto known = kRoles.find(region.name); known != kRoles.end()) return known->second;
  if (region.kind != RegionKind::kOmpBarrier) return OTF2_REGION_ROLE_CODE;
  return region.has_own_site ? OTF2_REGION_ROLE_BARRIER : OTF2_REGION_ROLE_IMPLICIT_BARRIER;
}

}  // namespace

OTF2_Paradigm RegionDefinition::paradigm() const {
  if (is_mpi(kind)) return OTF2_PARADIGM_MPI;
  if (is_openmp(kind)) return OTF2_PARADIGM_OPENMP;
  if (kind == RegionKind::kIo) return OTF2_PARADIGM_NONE;
  if (kind == RegionKind::kPthreadLock || kind == RegionKind::kPthreadWait) {
    return OTF2_PARADIGM_PTHREAD;
  }
  return kind == RegionKind::kFunction ? OTF2_PARADIGM_COMPILER : OTF2_PARADIGM_USER;
}

OTF2_RegionRole RegionDefinition::role() const {
  if (is_openmp(kind)) return openmp_role(*this);
  switch (kind) {
    case RegionKind::kThread:
      return OTF2_REGION_ROLE_ARTIFICIAL;
    case RegionKind::kUser:
      return OTF2_REGION_ROLE_CODE;
    case RegionKind::kMpiSend:
    case RegionKind::kMpiReceive:
    case RegionKind::kMpiPost:
    case RegionKind::kMpiWait:
    case RegionKind::kMpiPoll:
      return OTF2_REGION_ROLE_POINT2POINT;
    case RegionKind::kMpiCollective:
      return collective_role(record::notes::collective_of(name));
    case RegionKind::kMpiOneSided:
    case RegionKind::kMpiOneSidedSync:
      return OTF2_REGION_ROLE_RMA;
    case RegionKind::kMpiIo:
    case RegionKind::kIo:
      return OTF2_REGION_ROLE_FILE_IO;
    case RegionKind::kPthreadLock:
    case RegionKind::kPthreadWait:
      return OTF2_REGION_ROLE_WRAPPER;
    default:
      return OTF2_REGION_ROLE_FUNCTION;
  }
}

}  // namespace waitscope::trace::otf2
