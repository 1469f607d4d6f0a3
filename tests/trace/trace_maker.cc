#include "tests/trace/trace_maker.h"

#include <numeric>
#include <stdexcept>

#include "aggregator/trace/conventions.h"

namespace waitscope::test {
namespace {

using Thread = TraceMaker::Thread;

constexpr OTF2_CommRef kFirstTeam = 1000;
constexpr OTF2_FlushCallbacks kAlwaysFlush{[](void*, OTF2_FileType, OTF2_LocationRef, void*,
                                              bool) -> OTF2_FlushType { return OTF2_FLUSH; },
                                           nullptr};

const char* name_of(OTF2_CollectiveOp operation) {
  return operation == OTF2_COLLECTIVE_OP_BCAST    ? "MPI_Bcast"
         : operation == OTF2_COLLECTIVE_OP_REDUCE ? "MPI_Reduce"
         : operation == OTF2_COLLECTIVE_OP_SCAN   ? "MPI_Scan"
                                                  : "MPI_Allreduce";
}

std::vector<std::uint64_t> counted_from(std::uint64_t first, std::size_t count) {
  std::vector<std::uint64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace

Thread& Thread::enter(Time time, const std::string& region) {
  open_.push_back(maker_->regions_.try_emplace(region, maker_->regions_.size()).first->second);
  return write(time, OTF2_EvtWriter_Enter, open_.back());
}

Thread& Thread::leave(Time time) {
  write(time, OTF2_EvtWriter_Leave, open_.back());
  open_.pop_back();
  maker_->end_ = std::max(maker_->end_, time);
  return *this;
}

Thread& Thread::visit(Time from, Time to, const std::string& region) {
  return enter(from, region).leave(to);
}

Thread& Thread::send(Time from, Time to, Envelope message) {
  const auto [peer, tag, bytes, communicator] = message;
  enter(from, "MPI_Send").write(from, OTF2_EvtWriter_MpiSend, peer, communicator, tag, bytes);
  return leave(to);
}

Thread& Thread::receive(Time from, Time to, Envelope message) {
  const auto [peer, tag, bytes, communicator] = message;
  enter(from, "MPI_Recv").write(to, OTF2_EvtWriter_MpiRecv, peer, communicator, tag, bytes);
  return leave(to);
}

Thread& Thread::post_send(Time time, std::uint64_t request, Envelope message) {
  const auto [peer, tag, bytes, communicator] = message;
  enter(time, "MPI_Isend");
  return write(time, OTF2_EvtWriter_MpiIsend, peer, communicator, tag, bytes, request).leave(time);
}

Thread& Thread::post_receive(Time time, std::uint64_t request) {
  return enter(time, "MPI_Irecv").write(time, OTF2_EvtWriter_MpiIrecvRequest, request).leave(time);
}

Thread& Thread::post_allreduce(Time time, std::uint64_t request) {
  enter(time, "MPI_Iallreduce");
  return write(time, OTF2_EvtWriter_NonBlockingCollectiveRequest, request).leave(time);
}

Thread& Thread::wait(Time from, Time to, const std::vector<Completion>& completions,
                     const std::string& call) {
  enter(from, call);
  for (const auto& [kind, request, message] : completions) {
    const auto [peer, tag, bytes, communicator] = message;
    if (kind == Completion::kSend) write(to, OTF2_EvtWriter_MpiIsendComplete, request);
    if (kind == Completion::kCancel) write(to, OTF2_EvtWriter_MpiRequestCancelled, request);
    if (kind == Completion::kReceive) {
      write(to, OTF2_EvtWriter_MpiIrecv, peer, communicator, tag, bytes, request);
    }
    if (kind == Completion::kAllreduce) {
      write(to, OTF2_EvtWriter_NonBlockingCollectiveComplete, OTF2_COLLECTIVE_OP_ALLREDUCE,
            communicator, OTF2_COLLECTIVE_ROOT_NONE, bytes, bytes, request);
    }
  }
  return leave(to);
}

Thread& Thread::collective(Time from, Time to, OTF2_CollectiveOp operation,
                           OTF2_CommRef communicator, std::uint32_t root) {
  enter(from, name_of(operation)).write(from, OTF2_EvtWriter_MpiCollectiveBegin);
  return write(to, OTF2_EvtWriter_MpiCollectiveEnd, operation, communicator, root, 8, 8).leave(to);
}

Thread& Thread::begin_team(Time time) {
  if (is_primary_) write(time, OTF2_EvtWriter_ThreadFork, OTF2_PARADIGM_OPENMP, maker_->threads_);
  return write(time, OTF2_EvtWriter_ThreadTeamBegin, team_).enter(time, "omp parallel");
}

Thread& Thread::end_team(Time arrival, Time end) {
  visit(arrival, end, "omp barrier").leave(end).write(end, OTF2_EvtWriter_ThreadTeamEnd, team_);
  return is_primary_ ? write(end, OTF2_EvtWriter_ThreadJoin, OTF2_PARADIGM_OPENMP) : *this;
}

Thread& Thread::critical(Time asked, Time acquired, Time released) {
  const std::uint32_t order = ++maker_->acquisitions_;
  enter(asked, "omp critical");
  write(acquired, OTF2_EvtWriter_ThreadAcquireLock, OTF2_PARADIGM_OPENMP, 0, order);
  write(released, OTF2_EvtWriter_ThreadReleaseLock, OTF2_PARADIGM_OPENMP, 0, order);
  return leave(released);
}

Thread& Thread::create_task(Time time, std::uint32_t task) {
  return write(time, OTF2_EvtWriter_ThreadTaskCreate, team_, 0, task);
}

Thread& Thread::run_task(Time from, Time to, std::uint32_t task) {
  write(from, OTF2_EvtWriter_ThreadTaskSwitch, team_, 0, task).visit(from, to, "omp task");
  write(to, OTF2_EvtWriter_ThreadTaskComplete, team_, 0, task);
  return write(to, OTF2_EvtWriter_ThreadTaskSwitch, team_, 0, 0);
}

void Thread::close() {
  if (writer_ == nullptr) return;
  OTF2_EvtWriter_GetNumberOfEvents(writer_, &events_);
  OTF2_Archive_CloseEvtWriter(maker_->archive_, writer_);
  writer_ = nullptr;
}

TraceMaker::TraceMaker(const std::string& directory, std::uint32_t ranks, std::uint32_t threads)
    : directory_(directory),
      ranks_(ranks),
      threads_(threads),
      archive_(OTF2_Archive_Open(directory.c_str(), "traces", OTF2_FILEMODE_WRITE,
                                 OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX,
                                 OTF2_COMPRESSION_NONE)),
      communicators_{counted_from(0, ranks)} {
  OTF2_Archive_SetFlushCallbacks(archive_, &kAlwaysFlush, nullptr);
  if (OTF2_Archive_SetSerialCollectiveCallbacks(archive_) != OTF2_SUCCESS) {
    throw std::runtime_error("cannot write a trace in " + directory);
  }
  OTF2_Archive_SetProperty(archive_, trace::kRunProperty, "1", true);
  OTF2_Archive_OpenEvtFiles(archive_);
}

Thread& TraceMaker::at(std::uint32_t rank, std::uint32_t thread) {
  const auto [entry, is_new] = locations_.try_emplace(trace::location_of(rank, thread));
  Thread& its = entry->second;
  if (!is_new) return its;
  its.maker_ = this;
  its.writer_ = OTF2_Archive_GetEvtWriter(archive_, entry->first);
  its.team_ = kFirstTeam + rank;
  its.is_primary_ = thread == 0;
  return its;
}

OTF2_CommRef TraceMaker::communicator(const std::vector<std::uint64_t>& ranks) {
  communicators_.push_back(ranks);
  return communicators_.size() - 1;
}

void TraceMaker::write_definitions() {
  OTF2_GlobalDefWriter* out = OTF2_Archive_GetGlobalDefWriter(archive_);
  OTF2_GlobalDefWriter_WriteClockProperties(out, 1'000'000'000, 0, end_, OTF2_UNDEFINED_TIMESTAMP);
  OTF2_GlobalDefWriter_WriteString(out, 0, "");
  OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, 0, 0, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
  std::vector<std::uint64_t> all_threads;
  for (std::uint32_t rank = 0; rank < ranks_; ++rank) {
    OTF2_GlobalDefWriter_WriteLocationGroup(out, rank, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                            OTF2_UNDEFINED_LOCATION_GROUP);
    for (std::uint32_t thread = 0; thread < threads_; ++thread) {
      all_threads.push_back(trace::location_of(rank, thread));
      OTF2_GlobalDefWriter_WriteLocation(out, all_threads.back(), 0, OTF2_LOCATION_TYPE_CPU_THREAD,
                                         at(rank, thread).events_, rank);
    }
  }
  for (const auto& [name, ref] : regions_) {
    const OTF2_Paradigm paradigm = name.starts_with("MPI_")   ? OTF2_PARADIGM_MPI
                                   : name.starts_with("omp ") ? OTF2_PARADIGM_OPENMP
                                                              : OTF2_PARADIGM_USER;
    OTF2_GlobalDefWriter_WriteString(out, ref + 1, name.c_str());
    OTF2_GlobalDefWriter_WriteRegion(out, ref, ref + 1, 0, 0, OTF2_REGION_ROLE_CODE, paradigm,
                                     OTF2_REGION_FLAG_NONE, 0, 0, 0);
  }
  OTF2_GroupRef groups = 0;
  const auto group = [&](OTF2_GroupType type, OTF2_Paradigm paradigm, const auto& members) {
    OTF2_GlobalDefWriter_WriteGroup(out, groups, 0, type, paradigm, OTF2_GROUP_FLAG_NONE,
                                    members.size(), members.data());
    return groups++;
  };
  const auto define = [&](OTF2_CommRef ref, OTF2_Paradigm paradigm, const auto& members) {
    OTF2_GlobalDefWriter_WriteComm(out, ref, 0,
                                   group(OTF2_GROUP_TYPE_COMM_GROUP, paradigm, members),
                                   OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
  };
  group(OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, communicators_.front());
  group(OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_OPENMP, all_threads);
  for (OTF2_CommRef ref = 0; ref < communicators_.size(); ++ref) {
    define(ref, OTF2_PARADIGM_MPI, communicators_[ref]);
  }
  for (std::uint32_t rank = 0; rank < ranks_; ++rank) {
    define(kFirstTeam + rank, OTF2_PARADIGM_OPENMP, counted_from(rank * threads_, threads_));
  }
}

std::string TraceMaker::finish() {
  OTF2_Archive_OpenDefFiles(archive_);
  for (std::uint32_t rank = 0; rank < ranks_; ++rank) {
    for (std::uint32_t thread = 0; thread < threads_; ++thread) {
      at(rank, thread).close();
      OTF2_Archive_CloseDefWriter(
          archive_, OTF2_Archive_GetDefWriter(archive_, trace::location_of(rank, thread)));
    }
  }
  OTF2_Archive_CloseDefFiles(archive_);
  OTF2_Archive_CloseEvtFiles(archive_);
  write_definitions();
  OTF2_Archive_Close(archive_);
  return directory_ + "/traces.otf2";
}

std::string write_ring(const std::string& directory, std::uint32_t ranks, std::uint32_t threads,
                       std::uint64_t steps, bool keeps_one_open) {
  using enum TraceMaker::Completion::Kind;
  constexpr Time kStep = 10'000;
  TraceMaker maker(directory, ranks, threads);
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    const std::uint32_t left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    Thread& primary = maker.at(rank).init();
    if (keeps_one_open) primary.post_receive(0, 1);
    for (std::uint64_t step = 0; step < steps; ++step) {
      const Time begin = step * kStep, own = begin + (rank * 7919 + step * 104'729) % 997;
      const std::uint64_t in = 2 * step + 2, out = in + 1;
      primary.visit(begin, own, "flux").post_receive(own, in).post_send(own + 50, out, {right});
      primary.wait(own + 100, own + 1200, {{kReceive, in, {left}}, {kSend, out}});
      for (std::uint32_t thread = 0; thread < threads && threads > 1; ++thread) {
        maker.at(rank, thread).begin_team(own + 2000);
        maker.at(rank, thread).end_team(own + 3000 + (thread + step) % threads, own + 5000);
      }
      primary.collective(own + 6000, begin + 8000, OTF2_COLLECTIVE_OP_ALLREDUCE);
    }
    const Time end = steps * kStep;
    if (keeps_one_open)
      primary.send(end, end + 1, {right, 1}).wait(end + 1, end + 2, {{kReceive, 1, {left, 1}}});
    primary.finalize(end + 2);
    for (std::uint32_t thread = 0; thread < threads; ++thread) maker.at(rank, thread).close();
  }
  return maker.finish();
}

}  // namespace waitscope::test
