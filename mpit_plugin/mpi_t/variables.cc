#include "mpit_plugin/mpi_t/variables.h"

#include <algorithm>

#include "runtime/runtime.h"

namespace waitscope::mpi_t {
namespace {

using profile::MpiTKind;
using profile::MpiTMeaning;

constexpr std::size_t kMostCommunicators = 64;

// Only these are read unasked, since reading others has crashed MPI libraries.
constexpr std::array<std::pair<std::string_view, MpiTMeaning>, 6> kKnown = {{
    {"unexpected_recvq_length", MpiTMeaning::kUnexpectedQueue},
    {"posted_recvq_length", MpiTMeaning::kPostedQueue},
    {"unexpected_recvq_match_attempts", MpiTMeaning::kOther},
    {"posted_recvq_match_attempts", MpiTMeaning::kOther},
    {"pml_ob1_unexpected_msgq_length", MpiTMeaning::kUnexpectedQueue},
    {"pml_ob1_posted_recvq_length", MpiTMeaning::kPostedQueue},
}};

MpiTKind kind_of(int variable_class, const ValueType& type) {
  const bool is_timer = variable_class == MPI_T_PVAR_CLASS_TIMER;
  if (is_timer && type.form == ValueType::kDouble) return MpiTKind::kNanoseconds;
  const bool grows = is_timer || variable_class == MPI_T_PVAR_CLASS_COUNTER ||
                     variable_class == MPI_T_PVAR_CLASS_AGGREGATE;
  return grows ? MpiTKind::kCount : MpiTKind::kLevel;
}

}  // namespace

Variables::Variables(Selection& selection) {
  int count = 0;
  PMPI(T_pvar_get_num)(&count);
  if (count == 0 || PMPI(T_pvar_session_create)(&session_) != MPI_SUCCESS) return;
  for (int index = 0; index < count; ++index) consider(index, selection);
  figures_.resize(variables_.size());
}

void Variables::consider(int index, Selection& selection) {
  Text text, description;
  int verbosity = 0, variable_class = 0, binding = 0, read_only = 0, continuous = 0, atomic = 0;
  MPI_Datatype datatype{};
  MPI_T_enum names{};
  if (PMPI(T_pvar_get_info)(index, text.letters.data(), &text.length, &verbosity, &variable_class,
                            &datatype, &names, description.letters.data(), &description.length,
                            &binding, &read_only, &continuous, &atomic) != MPI_SUCCESS) {
    return;
  }
  const std::string name = text.get();
  const auto known = std::ranges::find(kKnown, name, &decltype(kKnown)::value_type::first);
  if (!selection.offer(name) && !(selection.has_auto() && known != kKnown.end())) return;
  // MPICH follows each timer with a count of its uses, under the same name.
  if (!variables_.empty() && variables_.back().row.name == name) return;

  const ValueType type(datatype);
  Variable variable{.row = {.name = name,
                            .kind = kind_of(variable_class, type),
                            .meaning = known == kKnown.end() ? MpiTMeaning::kOther : known->second,
                            .description = description.get()},
                    .index = index,
                    .type = type,
                    .is_by_communicator = binding == MPI_T_BIND_MPI_COMM};
  const bool is_number = type.form != ValueType::kUnknown && type.form != ValueType::kCharacter;
  if (is_number &&
      (variable.is_by_communicator || (binding == MPI_T_BIND_NO_OBJECT && bind(variable, {})))) {
    variables_.push_back(std::move(variable));
  } else {
    runtime::warning("mpi_t variable: " + name,
                     "The MPI_T variable " + name +
                         " was not read: only numbers of a process or a communicator can be.");
  }
}

bool Variables::bind(Variable& variable, MPI_Comm communicator) {
  Handle handle{.communicator = communicator};
  void* object = variable.is_by_communicator ? &communicator : nullptr;
  if (PMPI(T_pvar_handle_alloc)(session_, variable.index, object, &handle.handle, &handle.count) !=
      MPI_SUCCESS) {
    return false;
  }
  // This fails harmlessly for a variable that always runs.
  PMPI(T_pvar_start)(session_, handle.handle);
  buffer_.resize(std::max<std::size_t>(buffer_.size(), handle.count * variable.type.size));
  if (variable.row.kind != MpiTKind::kLevel) handle.baseline = read_handle(variable, handle);
  variable.handles.push_back(handle);
  return true;
}

double Variables::read_handle(const Variable& variable, const Handle& handle) {
  if (PMPI(T_pvar_read)(session_, handle.handle, buffer_.data()) != MPI_SUCCESS) return 0;
  double sum = 0;
  for (int i = 0; i < handle.count; ++i) {
    sum += variable.type.number_at(&buffer_[i * variable.type.size]);
  }
  return std::max(sum - handle.baseline, 0.0);
}

bool Variables::any_is_by_communicator() const {
  return std::ranges::any_of(variables_, &Variable::is_by_communicator);
}

bool Variables::watch(MPI_Comm communicator) {
  for (Variable& variable : variables_) {
    if (!variable.is_by_communicator) continue;
    if (std::ranges::count(variable.handles, communicator, &Handle::communicator) > 0) continue;
    if (variable.handles.size() == kMostCommunicators) return false;
    bind(variable, communicator);
  }
  return true;
}

void Variables::forget(MPI_Comm communicator) {
  for (Variable& variable : variables_) {
    const auto handle = std::ranges::find(variable.handles, communicator, &Handle::communicator);
    if (!variable.is_by_communicator || handle == variable.handles.end()) continue;
    if (variable.row.kind != MpiTKind::kLevel)
      variable.of_forgotten += read_handle(variable, *handle);
    PMPI(T_pvar_handle_free)(session_, &handle->handle);
    variable.handles.erase(handle);
  }
}

void Variables::read(const record::Node* node) {
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    const Variable& variable = variables_[i];
    double sum = variable.of_forgotten;
    for (const Handle& handle : variable.handles) sum += read_handle(variable, handle);
    const auto value =
        static_cast<std::uint64_t>(variable.row.kind == MpiTKind::kNanoseconds ? sum * 1e9 : sum);
    if (value <= figures_[i].value.get()) continue;
    figures_[i].value.set(value);
    if (variable.row.kind == MpiTKind::kLevel) figures_[i].peak_node.publish(node);
  }
}

void Variables::close() {
  for (Variable& variable : variables_) variable.handles.clear();
  if (session_ != MPI_T_pvar_session{}) PMPI(T_pvar_session_free)(&session_);
}

void Variables::collect(record::Capture& capture) const {
  std::vector<profile::MpiTValueRow> values;
  std::vector<profile::MpiTSiteRow> sites;
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    profile::MpiTValueRow& row = values.emplace_back(variables_[i].row);
    row.total = row.most = figures_[i].value.get();
    row.most_rank = capture.rank;
    row.ranks = 1;
    if (const record::Node* node = figures_[i].peak_node.acquire()) {
      sites.push_back({row.name, row.kind, capture.define(*node), row.total, row.most});
    }
  }
  capture.shared.add(values);
  capture.shared.add(sites);
}

}  // namespace waitscope::mpi_t
