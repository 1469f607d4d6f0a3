#pragma once

#include <otf2/otf2.h>

#include <map>
#include <string>
#include <vector>

namespace waitscope::test {

using Time = std::uint64_t;  // Nanoseconds.

// Writes a trace by Waitscope's conventions. Communicator 0 is the world, and a rank has one team.
class TraceMaker {
 public:
  struct Envelope {
    std::uint32_t peer = 0;  // In the communicator.
    std::uint32_t tag = 0;
    std::uint64_t bytes = 8;
    OTF2_CommRef communicator = 0;
  };
  struct Completion {
    enum Kind : std::uint8_t { kSend, kReceive, kCancel, kAllreduce };
    Kind kind;
    std::uint64_t request;
    Envelope envelope;
  };

  // Its calls must come in order of time.
  class Thread {
   public:
    Thread& enter(Time time, const std::string& region);
    Thread& leave(Time time);
    Thread& visit(Time from, Time to, const std::string& region);
    // `record` is an OTF2_EvtWriter function.
    Thread& write(Time time, auto record, auto... fields) {
      record(writer_, nullptr, time, fields...);
      return *this;
    }

    Thread& init(Time to = 0) { return visit(0, to, "MPI_Init"); }
    Thread& finalize(Time from) { return visit(from, from + 5, "MPI_Finalize"); }
    Thread& send(Time from, Time to, Envelope message);
    Thread& receive(Time from, Time to, Envelope message);
    // These three take no time.
    Thread& post_send(Time time, std::uint64_t request, Envelope message);
    Thread& post_receive(Time time, std::uint64_t request);
    Thread& post_allreduce(Time time, std::uint64_t request);
    Thread& wait(Time from, Time to, const std::vector<Completion>& completions,
                 const std::string& call = "MPI_Waitall");
    Thread& collective(Time from, Time to, OTF2_CollectiveOp operation,
                       OTF2_CommRef communicator = 0,
                       std::uint32_t root = OTF2_COLLECTIVE_ROOT_NONE);

    Thread& begin_team(Time time);
    // With the barrier that ends the parallel region.
    Thread& end_team(Time arrival, Time end);
    Thread& critical(Time asked, Time acquired, Time released);
    Thread& create_task(Time time, std::uint32_t task);
    Thread& run_task(Time from, Time to, std::uint32_t task);

    // Frees its buffer early.
    void close();

   private:
    friend class TraceMaker;

    TraceMaker* maker_ = nullptr;
    OTF2_EvtWriter* writer_ = nullptr;
    OTF2_CommRef team_ = 0;
    bool is_primary_ = false;
    std::uint64_t events_ = 0;
    std::vector<OTF2_RegionRef> open_;
  };

  TraceMaker(const std::string& directory, std::uint32_t ranks, std::uint32_t threads = 1);

  Thread& at(std::uint32_t rank, std::uint32_t thread = 0);
  OTF2_CommRef communicator(const std::vector<std::uint64_t>& ranks);
  // Gives the path of the anchor file.
  std::string finish();

 private:
  void write_definitions();

  std::string directory_;
  std::uint32_t ranks_;
  std::uint32_t threads_;
  OTF2_Archive* archive_;
  Time end_ = 0;
  std::uint32_t acquisitions_ = 0;
  std::map<OTF2_LocationRef, Thread> locations_;
  std::map<std::string, OTF2_RegionRef> regions_;
  std::vector<std::vector<std::uint64_t>> communicators_;
};

// Each step of each rank is a halo exchange around a ring, a parallel region if there are threads,
// and an MPI_Allreduce. If asked, one receive stays open from the beginning to the end.
std::string write_ring(const std::string& directory, std::uint32_t ranks, std::uint32_t threads,
                       std::uint64_t steps, bool keeps_one_open = false);

}  // namespace waitscope::test
