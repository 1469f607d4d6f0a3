#include <boost/test/unit_test.hpp>
#include <filesystem>

#include "tests/harness/shell.h"
#include "tests/trace/replayed.h"

namespace waitscope::test {
namespace {

using enum TraceMaker::Completion::Kind;

constexpr OTF2_CollectiveOp kAll = OTF2_COLLECTIVE_OP_ALLREDUCE;

void check(TraceMaker& trace, const std::string& waits, const std::string& path) {
  const Replayed replayed(trace.finish());
  BOOST_TEST(replayed.result.problem == "");
  BOOST_TEST(!replayed.result.saw_skew);
  BOOST_TEST(text_of(replayed.waits) == waits);
  BOOST_TEST(text_of(replayed.path) == path);
}

BOOST_AUTO_TEST_CASE(a_late_sender_takes_the_path) {
  TraceMaker trace(scratch_directory(), 2);
  trace.at(0).init(7).visit(7, 100, "pack").send(100, 102, {1}).finalize(102);
  trace.at(1).init(7).visit(7, 30, "early").receive(30, 105, {0}).finalize(125);
  check(trace, "1.0 MPI_Recv late_sender 0=70", "0.0 pack=93, 1.0 -=20, 1.0 MPI_Recv=5");
}

BOOST_AUTO_TEST_CASE(a_receiver_is_late_only_for_a_send_that_is_held) {
  TraceMaker trace(scratch_directory(), 2);
  trace.at(0).init().send(0, 2, {1}).send(10, 90, {1}).finalize(100);
  trace.at(1).init().receive(5, 6, {0}).visit(6, 80, "unpack").receive(80, 90, {0}).finalize(90);
  check(trace, "0.0 MPI_Send late_receiver 1=70",
        "0.0 -=10, 0.0 MPI_Send=10, 1.0 -=5, 1.0 MPI_Recv=1, 1.0 unpack=74");
}

BOOST_AUTO_TEST_CASE(tags_and_communicators_keep_messages_apart) {
  TraceMaker trace(scratch_directory(), 2);
  const OTF2_CommRef reversed = trace.communicator({1, 0});
  trace.at(0)
      .send(0, 1, {1, 7})
      .send(20, 21, {0, 7, 8, reversed})
      .send(50, 51, {1, 8})
      .finalize(51);
  trace.at(1).receive(0, 22, {1, 7, 8, reversed}).receive(22, 52, {0, 8}).receive(52, 53, {0, 7});
  trace.at(1).finalize(53);
  check(trace, "1.0 MPI_Recv late_sender 0=48", "0.0 -=48, 0.0 MPI_Send=2, 1.0 MPI_Recv=3");
}

BOOST_AUTO_TEST_CASE(receives_pair_in_the_order_of_posting_not_of_completion) {
  TraceMaker trace(scratch_directory(), 2);
  trace.at(0).init().send(10, 11, {1}).send(60, 61, {1}).finalize(61);
  trace.at(1).post_receive(0, 1).post_receive(0, 2).post_receive(0, 3);
  trace.at(1).wait(1, 2, {{kCancel, 1}}).wait(20, 62, {{kReceive, 3, {0}}});
  trace.at(1).wait(62, 63, {{kReceive, 2, {0}}}).finalize(63);
  check(trace, "1.0 MPI_Waitall late_sender 0=40", "0.0 -=59, 0.0 MPI_Send=1, 1.0 MPI_Waitall=3");
}

BOOST_AUTO_TEST_CASE(a_call_that_sends_and_receives_blames_the_sender_first) {
  TraceMaker trace(scratch_directory(), 2);
  trace.at(0).post_send(0, 1, {1}).post_receive(0, 2);
  trace.at(0).wait(0, 110, {{kSend, 1}, {kReceive, 2, {1}}}).finalize(110);
  trace.at(1).visit(0, 100, "flux").post_send(100, 1, {0}).post_receive(103, 2);
  trace.at(1).wait(103, 105, {{kSend, 1}, {kReceive, 2, {0}}}).finalize(105);
  check(trace, "0.0 MPI_Waitall late_receiver 1=3, 0.0 MPI_Waitall late_sender 1=100",
        "0.0 MPI_Waitall=7, 1.0 -=3, 1.0 flux=100");
}

BOOST_AUTO_TEST_CASE(a_large_send_waits_for_the_receiver_to_make_progress) {
  TraceMaker trace(scratch_directory(), 2);
  trace.at(0).send(10, 900'100, {1, 0, 65536}).finalize(900'200);
  trace.at(1).post_receive(0, 1).visit(0, 900'000, "flux");
  trace.at(1).wait(900'000, 900'100, {{kReceive, 1, {0, 0, 65536}}}).finalize(900'100);
  check(trace, "0.0 MPI_Send late_receiver 1=899990",
        "0.0 -=100, 0.0 MPI_Send=100, 1.0 flux=900000");
}

BOOST_AUTO_TEST_CASE(probes_and_empty_polls_wait_for_the_sender) {
  TraceMaker trace(scratch_directory(), 2);
  trace.at(0).visit(0, 50, "flux").send(50, 50, {1}).visit(50, 85, "flux").send(85, 85, {1});
  trace.at(0).finalize(85);
  trace.at(1).visit(0, 52, "MPI_Probe").receive(52, 53, {0}).post_receive(53, 1);
  trace.at(1).visit(60, 70, "MPI_Test").visit(71, 81, "MPI_Test");
  trace.at(1).wait(82, 90, {{kReceive, 1, {0}}}, "MPI_Test").finalize(90);
  check(trace, "1.0 MPI_Probe late_sender 0=50, 1.0 MPI_Test late_sender 0=23",
        "0.0 flux=85, 1.0 MPI_Test=5");
}

BOOST_AUTO_TEST_CASE(rooted_collectives_hold_only_those_who_need_the_late_rank) {
  TraceMaker trace(scratch_directory(), 3);
  const Time times[3][4] = {{40, 41, 100, 182}, {10, 42, 110, 111}, {70, 71, 180, 181}};
  for (std::uint32_t rank = 0; rank < 3; ++rank) {
    const auto [first, second, third, fourth] = times[rank];
    trace.at(rank).init().collective(first, second, OTF2_COLLECTIVE_OP_BCAST, 0, 0);
    trace.at(rank).collective(third, fourth, OTF2_COLLECTIVE_OP_REDUCE, 0, 0).finalize(fourth);
  }
  check(trace, "0.0 MPI_Reduce all_to_one 2=80, 1.0 MPI_Bcast one_to_all 0=30",
        "0.0 MPI_Reduce=2, 2.0 -=179, 2.0 MPI_Bcast=1");
}

BOOST_AUTO_TEST_CASE(a_non_blocking_collective_waits_for_the_last_to_drive_it) {
  TraceMaker trace(scratch_directory(), 3);
  const Time comes[3] = {900'000, 500'000, 10};
  for (std::uint32_t rank = 0; rank < 3; ++rank) {
    trace.at(rank).post_allreduce(0, 1).wait(comes[rank], 900'005 + rank, {{kAllreduce, 1}});
    trace.at(rank).finalize(900'005 + rank);
  }
  check(trace, "1.0 MPI_Waitall all_to_all 0=400000, 2.0 MPI_Waitall all_to_all 0=899990",
        "0.0 -=900000, 2.0 MPI_Waitall=7");
}

BOOST_AUTO_TEST_CASE(the_path_leads_through_a_thread_of_another_rank) {
  TraceMaker trace(scratch_directory(), 2, 2);
  trace.at(0).init().collective(5, 103, kAll).finalize(110);
  trace.at(1).init().visit(0, 10, "serial").begin_team(10).end_team(40, 92);
  trace.at(1, 1).begin_team(12).visit(12, 90, "collide").end_team(90, 92);
  trace.at(1).collective(100, 103, kAll).finalize(103);
  check(trace, "0.0 MPI_Allreduce all_to_all 1=95, 1.0 omp barrier barrier 1=50",
        "0.0 -=7, 0.0 MPI_Allreduce=3, 1.0 -=8, 1.0 omp barrier=2, 1.0 serial=10, 1.1 collide=78, "
        "1.1 omp parallel=2");
}

BOOST_AUTO_TEST_CASE(a_lock_passes_the_path_on) {
  TraceMaker trace(scratch_directory(), 1, 2);
  trace.at(0, 1).begin_team(0).critical(5, 5, 50).end_team(50, 100);
  trace.at(0).begin_team(0).critical(10, 52, 100).end_team(100, 100);
  check(trace, "0.0 omp critical lock 0=40, 0.1 omp barrier barrier 0=50",
        "0.0 omp critical=50, 0.1 omp critical=45, 0.1 omp parallel=5");
}

BOOST_AUTO_TEST_CASE(a_task_waits_for_its_creation_and_a_taskwait_for_the_task) {
  TraceMaker trace(scratch_directory(), 1, 2);
  trace.at(0).begin_team(0).create_task(5000, 1).create_task(5020, 2);
  trace.at(0).visit(5035, 8082, "omp taskwait").end_team(8090, 8090);
  trace.at(0, 1).begin_team(0).enter(0, "omp barrier").run_task(5001, 5010, 1);
  // So short a gap is the runtime's, but the path still comes from the task's creation.
  trace.at(0, 1).run_task(5021, 8080, 2).leave(8090).leave(8090);
  check(trace, "0.0 omp taskwait tasks 0=3045, 0.1 omp barrier barrier 0=5010",
        "0.0 omp parallel=5028, 0.0 omp taskwait=2, 0.1 omp barrier=1, 0.1 omp task=3059");
}

BOOST_AUTO_TEST_CASE(a_task_that_lay_untouched_waited_for_the_last_to_end) {
  TraceMaker trace(scratch_directory(), 1, 2);
  trace.at(0).begin_team(0).create_task(0, 1).create_task(0, 2).enter(0, "omp barrier");
  trace.at(0).run_task(0, 9000, 1).leave(9500).leave(9500);
  trace.at(0, 1).begin_team(0).enter(0, "omp barrier").run_task(9010, 9500, 2);
  trace.at(0, 1).leave(9500).leave(9500);
  check(trace, "0.0 omp barrier barrier 0=500, 0.1 omp barrier barrier 0=9000",
        "0.0 omp task=9000, 0.1 omp barrier=10, 0.1 omp task=490");
}

BOOST_AUTO_TEST_CASE(a_pause_is_neither_waiting_nor_path) {
  TraceMaker trace(scratch_directory(), 2);
  for (std::uint32_t rank = 0; rank < 2; ++rank) {
    trace.at(rank).init().write(10, OTF2_EvtWriter_MeasurementOnOff, OTF2_MEASUREMENT_OFF);
    trace.at(rank).write(500, OTF2_EvtWriter_MeasurementOnOff, OTF2_MEASUREMENT_ON);
    trace.at(rank).collective(510 + 20 * rank, 531, kAll).finalize(532 - rank);
  }
  check(trace, "0.0 MPI_Allreduce all_to_all 1=20", "0.0 -=1, 0.0 MPI_Allreduce=1, 1.0 -=40");
}

BOOST_AUTO_TEST_CASE(a_receive_keeps_its_place_however_long_it_stays_open) {
  TraceMaker trace(scratch_directory(), 2);
  trace.at(0).init().send(1, 1, {1}).send(50, 50, {1}).finalize(50);
  trace.at(1).init().post_receive(0, 1).receive(10, 51, {0});
  for (int i = 0; i < 20'000; ++i) trace.at(1).visit(51, 51, "flux");
  trace.at(1).wait(51, 52, {{kReceive, 1, {0}}}).finalize(52);
  check(trace, "1.0 MPI_Recv late_sender 0=40", "0.0 -=50, 1.0 MPI_Recv=1, 1.0 MPI_Waitall=1");
}

BOOST_AUTO_TEST_CASE(a_trace_that_makes_no_sense_says_why) {
  const auto problem_of = [](auto write) {
    TraceMaker trace(scratch_directory(), 2);
    write(trace.at(0).init(), trace.at(1).init());
    return Replayed(trace.finish()).result.problem;
  };
  BOOST_TEST(problem_of([](auto& first, auto& second) {
               first.receive(1, 2, {1}).send(3, 4, {1});
               second.receive(1, 2, {0}).send(3, 4, {0});
             }) == "a message is received that was never sent");
  BOOST_TEST(problem_of([](auto& first, auto&) { first.collective(1, 2, kAll); }) ==
             "a rank is missing from a collective");
  BOOST_TEST(problem_of([](auto& first, auto&) { first.post_allreduce(1, 1); }) ==
             "a non-blocking collective never completes");
  BOOST_TEST(problem_of([](auto& first, auto&) { first.write(1, OTF2_EvtWriter_Leave, 0); }) ==
             "a region is left that is not the innermost one");
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_or_missing_is_named) {
  const auto error_after = [](auto damage) -> std::string {
    const std::string directory = scratch_directory();
    const std::string anchor = write_ring(directory, 2, 1, 20);
    damage(directory + "/traces/1.evt");
    try {
      return Replayed(anchor).result.problem;
    } catch (const trace::TraceError& error) {
      return error.what();
    }
  };
  BOOST_TEST(error_after([](const auto& path) { std::filesystem::resize_file(path, 999); }) ==
             "its file 1.evt is cut short");
  BOOST_TEST(error_after([](const auto& path) { std::filesystem::remove(path); }) ==
             "the events of rank 1, thread 0 are missing");
}

}  // namespace
}  // namespace waitscope::test
