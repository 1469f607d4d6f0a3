#pragma once

#include <deque>
#include <vector>

#include "aggregator/profile/mpi_t_rows.h"
#include "aggregator/record/capture.h"
#include "mpit_plugin/mpi_t/interface.h"
#include "mpit_plugin/mpi_t/selection.h"

namespace waitscope::mpi_t {

// The selected performance variables. One thread at a time may use it, in an InterfaceInUse;
// only collect() needs neither.
class Variables {
 public:
  explicit Variables(Selection& selection);

  bool empty() const { return variables_.empty(); }
  bool any_is_by_communicator() const;
  // False if too many are being watched already.
  bool watch(MPI_Comm communicator);
  void forget(MPI_Comm communicator);
  // A new peak goes to the node, if there is one.
  void read(const record::Node* node);
  void close();

  void collect(record::Capture& capture) const;

 private:
  struct Handle {
    MPI_T_pvar_handle handle;
    MPI_Comm communicator;
    int count;
    double baseline = 0;
  };

  struct Variable {
    profile::MpiTValueRow row;
    int index;
    ValueType type;
    bool is_by_communicator;
    std::vector<Handle> handles;
    double of_forgotten = 0;
  };

  struct Figure {
    Relaxed<std::uint64_t> value;
    Relaxed<const record::Node*> peak_node;
  };

  void consider(int index, Selection& selection);
  bool bind(Variable& variable, MPI_Comm communicator);
  double read_handle(const Variable& variable, const Handle& handle);

  MPI_T_pvar_session session_{};
  std::vector<Variable> variables_;
  std::deque<Figure> figures_;  // In the order of the variables.
  std::vector<std::byte> buffer_;
};

}  // namespace waitscope::mpi_t
