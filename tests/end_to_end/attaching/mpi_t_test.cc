#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/mpi_t_rows.h"
#include "tests/end_to_end/attaching/installation.h"

namespace waitscope::test {
namespace {

using profile::MpiTControlRow;
using profile::MpiTSiteRow;
using profile::MpiTValueRow;

bool is_open_mpi() { return mpi_under_test() == "openmpi"; }
bool has_variables() { return is_open_mpi() || mpi_under_test() == "qmpi"; }

struct Result : Run {
  profile::Tables tables;
};

Result run_unmatched(const std::string& arguments, const std::string& environment = "") {
  const std::string program = build({.source = "attaching/unmatched.c", .mpi = true});
  const Run run = launch_or_throw(
      {.command = program + " " + arguments, .ranks = 2, .environment = environment});
  BOOST_TEST(run.truth("keeps_level") == 2);
  BOOST_TEST(run.truth("can_use_mpi_t") == 2);
  return {run, merge::load_run(run.directory).shared};
}

template <typename Row, typename Member, typename Value>
Row row_with(const Result& result, Member Row::* member, const Value& value) {
  for (const Row& row : result.tables.rows<Row>()) {
    if (row.*member == value) return row;
  }
  throw std::runtime_error(fmt::format("{} lacks the row", Row::kTable));
}

std::string call_of(const Result& result, const MpiTSiteRow& site) {
  const auto node = row_with(result, &profile::NodeRow::id, site.node);
  return row_with(result, &profile::RegionRow::id, node.region).name;
}

MpiTSiteRow busiest_site(const Result& result, const std::string& name) {
  MpiTSiteRow busiest{};
  for (const MpiTSiteRow& site : result.tables.rows<MpiTSiteRow>()) {
    if (site.name == name && site.most > busiest.most) busiest = site;
  }
  return busiest;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mpi_t)

BOOST_AUTO_TEST_CASE(unmatched_sends_show_as_a_peak_or_the_report_says_why_not) {
  for (const auto& [count, where] : {std::pair{37U, "world"}, {300U, "dup"}}) {
    const Result result = run_unmatched(fmt::format("{} {}", count, where));
    const std::string notices = export_json(result.directory)["run"]["notices"].dump();
    BOOST_TEST(contains(notices, "no MPI_T performance variables") == !has_variables());
    if (!has_variables()) {
      BOOST_TEST(result.tables.rows<MpiTValueRow>().empty());
      return;
    }
    const auto queue =
        row_with(result, &MpiTValueRow::meaning, profile::MpiTMeaning::kUnexpectedQueue);
    BOOST_TEST(queue.most == count);
    BOOST_TEST(queue.most_rank == 1U);
    BOOST_TEST(queue.ranks == 2U);
    if (is_open_mpi()) continue;
    // The handshake's messages and those of MPI_Comm_dup may come early too.
    const auto event = row_with(result, &MpiTValueRow::name, "unexp_message_enqueued");
    BOOST_TEST((event.most >= count && event.most <= count + 4));
    BOOST_TEST(call_of(result, busiest_site(result, event.name)) == "MPI_Wait");
    BOOST_TEST(call_of(result, busiest_site(result, queue.name)) == "MPI_Wait");
    BOOST_TEST(row_with(result, &MpiTValueRow::name, "unexpected_recvq_match_attempts").most >=
               count);
  }
}

BOOST_AUTO_TEST_CASE(control_variables_that_matter_or_were_changed_are_recorded) {
  const Result result =
      run_unmatched("1", "MPICH_BCAST_MIN_PROCS=13 OMPI_MCA_pml_ob1_free_list_inc=13");
  const auto changed =
      row_with(result, &MpiTControlRow::name,
               is_open_mpi() ? "pml_ob1_free_list_inc" : "MPIR_CVAR_BCAST_MIN_PROCS");
  BOOST_TEST(changed.value == "13");
  BOOST_TEST(changed.is_set_by_user);
  BOOST_TEST(changed.ranks == 2U);
  BOOST_TEST(!row_with(result, &MpiTControlRow::name,
                       is_open_mpi() ? "btl_vader_eager_limit" : "MPIR_CVAR_ASYNC_PROGRESS")
                  .is_set_by_user);
  for (const MpiTControlRow& row : result.tables.rows<MpiTControlRow>()) {
    BOOST_TEST(!(row.name.starts_with("orte_") || row.name.ends_with("HOSTNAME")), row.name);
  }
}

BOOST_AUTO_TEST_CASE(names_select_and_a_misspelt_one_gets_one_warning) {
  const std::string name = is_open_mpi() ? "pml_ob1_free_list_inc" : "mpir_cvar_bcast_min_procs";
  const Result result = run_unmatched("1", fmt::format("WAITSCOPE_MPIT={0},{0}s", name));
  BOOST_TEST(result.tables.rows<MpiTControlRow>().size() == 1U);
  BOOST_TEST(result.tables.rows<MpiTValueRow>().empty());
  BOOST_TEST(count_of(result.err, "warning: WAITSCOPE_MPIT") == 1, result.err);
}

BOOST_AUTO_TEST_CASE(off_records_nothing) {
  const Result result = run_unmatched("1", "WAITSCOPE_MPIT=Off");
  BOOST_TEST(result.tables.rows<MpiTControlRow>().empty());
  BOOST_TEST(result.tables.rows<MpiTValueRow>().empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
