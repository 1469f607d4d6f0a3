#include "reports/trace/read/region_naming.h"

#include <fnmatch.h>

#include "support/words.h"

namespace waitscope::trace {
namespace {

using profile::RegionKind;
using enum RegionKind;

struct Rule {
  const char* patterns;  // Globs in lower case, between bars. The first rule that matches holds.
  RegionKind kind;
  const char* name = nullptr;
  Shown shown = Shown::kAlways;
};

// Without "mpi_", and without the "_c" of the forms for large counts.
constexpr Rule kMpiRules[] = {
    {"init|init_thread|finalize", kMpiLifecycle},
    {"*_init", kMpiLocal},
    {"send|[bsr]send", kMpiSend},
    {"recv|mrecv|sendrecv*|probe|mprobe", kMpiReceive},
    {"wait*|buffer_detach", kMpiWait},
    {"test|testa*|testsome|iprobe|improbe|parrived|win_test|request_get_status*", kMpiPoll},
    {"file_*read*|file_*write*|file_open|file_close|file_sync|file_set_view|file_seek*", kMpiIo},
    {"barrier|bcast|reduce|reduce_scatter*|all[grt]*|scan|exscan|gather*|scatter*|neighbor_*|"
     "comm_dup*|comm_create|comm_create_*group|comm_split*|intercomm_*|cart_create|cart_sub|"
     "*graph_create*|comm_accept|comm_connect|comm_join|comm_spawn*|comm_disconnect|win_create|"
     "win_create_dynamic|win_allocate*",
     kMpiCollective},
    {"put|get|rput|rget|*accumulate|fetch_and_op|compare_and_swap", kMpiOneSided},
    {"win_fence|win_*lock*|win_flush*|win_post|win_start|win_complete|win_wait|win_free",
     kMpiOneSidedSync},
    {"in*_*|initialized|is_*", kMpiLocal},
    {"i*|start*|pready*|comm_idup*", kMpiPost},
    {"*", kMpiLocal},
};

// Without "omp ", "!$omp " or "OpenMP ", and without the place that Score-P appends.
constexpr Rule kOpenMpRules[] = {
    {"* sblock|create task|flush", kOmpWork, nullptr, Shown::kNever},
    {"implicit task", kOmpParallel, "omp parallel", Shown::kOnWorkers},
    {"parallel*", kOmpParallel, "omp parallel"},
    {"teams", kOmpParallel},
    {"*barrier*", kOmpBarrier, "omp barrier"},
    {"taskwait|taskgroup", kOmpBarrier},
    {"task|task untied|untied task", kOmpTask, "omp task"},
    {"for*|do|loop", kOmpWork, "omp for"},
    {"master", kOmpWork, "omp masked"},
    {"critical*", kOmpLock, "omp critical"},
    {"ordered|atomic|lock|test lock", kOmpLock},
    {"acquire mutex", kOmpLock, "omp lock"},
    {"*", kOmpWork},
};

constexpr Rule kOtherRules[] = {
    {"omp_set_lock|omp_set_nest_lock", kOmpLock, "omp lock"},
    {"omp_test_lock|omp_test_nest_lock", kOmpLock, "omp test lock"},
    {"omp_*_lock*", kOmpLock, nullptr, Shown::kNever},
    {"pthread_*_unlock", kUser},
    {"pthread_*lock", kPthreadLock},
    {"pthread_*join*|pthread_*wait|sem_*wait", kPthreadWait},
};

template <std::size_t kCount>
const Rule* find_rule(const Rule (&rules)[kCount], const std::string& name) {
  for (const Rule& rule : rules) {
    for (const std::string& pattern : split(rule.patterns, "|")) {
      if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return &rule;
    }
  }
  return nullptr;
}

const Rule* find_mpi_rule(const std::string& lower, OTF2_Paradigm paradigm,
                          RegionDefinition& region) {
  // EZTrace states no paradigm, and spells the calls of Fortran as the linker does.
  const bool is_fortran = lower.ends_with('_');
  if (!lower.starts_with("mpi_") || paradigm == OTF2_PARADIGM_COMPILER ||
      (paradigm != OTF2_PARADIGM_MPI && !is_fortran && !region.name.starts_with("MPI_"))) {
    return nullptr;
  }
  std::string call = lower.substr(4, lower.size() - 4 - (is_fortran && lower.size() > 4));
  if (is_fortran && !call.empty()) {
    region.name = "MPI_" + call;
    region.name[4] = static_cast<char>(std::toupper(static_cast<unsigned char>(call[0])));
  }
  if (call.ends_with("_c")) call.resize(call.size() - 2);
  return find_rule(kMpiRules, call);
}

const Rule* find_openmp_rule(const std::string& lower, OTF2_Paradigm paradigm,
                             RegionDefinition& region) {
  const bool is_ours = paradigm == OTF2_PARADIGM_OPENMP && lower.starts_with("omp ");
  if (!is_ours && !lower.starts_with("!$omp ") && !region.name.starts_with("OpenMP "))
    return nullptr;
  std::string construct = lower.substr(lower.find(' ') + 1);
  construct = construct.substr(0, construct.find(" @"));
  region.name = "omp " + construct;
  return find_rule(kOpenMpRules, construct);
}

}  // namespace

Shown classify(RegionDefinition& region, OTF2_RegionRole role, OTF2_Paradigm paradigm,
               const Definitions& definitions) {
  const bool is_ours = definitions.is_waitscopes();
  const bool is_frame = role == OTF2_REGION_ROLE_ARTIFICIAL || region.name == "EZTrace finalize" ||
                        (region.name == "Working" && region.line == 0);
  if (is_frame && !is_ours) return Shown::kNever;
  region.kind = role == OTF2_REGION_ROLE_FILE_IO || role == OTF2_REGION_ROLE_FILE_IO_METADATA ? kIo
                : paradigm == OTF2_PARADIGM_COMPILER ? kFunction
                                                     : kUser;
  // The program may give its own regions any name.
  if (is_ours && paradigm == OTF2_PARADIGM_USER) return Shown::kAlways;

  const std::string lower = lower_case(region.name);
  const Rule* rule = find_mpi_rule(lower, paradigm, region);
  if (rule == nullptr) rule = find_openmp_rule(lower, paradigm, region);
  if (rule == nullptr &&
      (lower.starts_with("omp_") || lower.starts_with("pthread_") || lower.starts_with("sem_"))) {
    rule = find_rule(kOtherRules, lower);
  }
  if (rule == nullptr) return Shown::kAlways;
  region.kind = rule->kind;
  if (rule->name != nullptr) region.name = rule->name;
  // EZTrace enters its region for tasks on returning to the implicit one too.
  if (lower == "openmp task") return Shown::kInTasks;
  region.is_team_barrier = region.kind == kOmpBarrier && region.name == "omp barrier";
  return rule->shown;
}

}  // namespace waitscope::trace
