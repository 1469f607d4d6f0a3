#include <boost/test/unit_test.hpp>
#include <cstdlib>

#include "aggregator/profile/profile_file.h"
#include "support/file.h"
#include "tests/aggregator/random_profile.h"

namespace waitscope::test {
namespace {

using profile::Profile;
using profile::Tables;

std::string scratch_file() { return std::getenv("TEST_TMPDIR") + std::string("/profile.wsp"); }

Profile random_profile(std::mt19937_64& random) {
  Profile made{random_tables(random)};
  for (std::uint32_t rank = random() % 2; rank < 6; rank += 1 + random() % 2) {
    made.ranks.push_back({rank, pack(random_tables(random))});
  }
  return made;
}

// Empty if the bytes are accepted.
std::string complaint_about(const std::string& bytes) {
  write_file(scratch_file(), bytes);
  try {
    for (const auto& rank : profile::read_profile(scratch_file()).ranks) rank.tables();
    return "";
  } catch (const profile::FormatError& error) {
    return error.what();
  }
}

struct OlderRow {
  std::uint32_t number_key;
  std::uint64_t absent;
  WAITSCOPE_TABLE(OlderRow, "mixed", KEY(number_key), SUM(absent));
};

}  // namespace

BOOST_AUTO_TEST_SUITE(profiles)

BOOST_AUTO_TEST_CASE(rows_with_one_key_combine_by_their_columns) {
  Tables tables;
  tables.add<MixedRow>({{1, "k", 10, 5, "late", 1, 7, 70}, {1, "k", 1, 3, "early", -2, 6, 60}});
  BOOST_CHECK(tables.only_row<MixedRow>() == (MixedRow{1, "k", 11, 3, "early", -2, 7, 70}));
  BOOST_CHECK(tables.only_row<OlderRow>() == (OlderRow{1, 0}));
}

BOOST_AUTO_TEST_CASE(any_order_of_merging_gives_the_same_tables) {
  std::mt19937_64 random(4);
  for (int round = 0; round < 100; ++round) {
    std::vector<Tables> parts(2 + random() % 8);
    Tables in_order;
    for (Tables& part : parts) in_order.merge(part = random_tables(random));
    while (parts.size() > 1) {
      std::shuffle(parts.begin(), parts.end(), random);
      parts.front().merge(parts.back());
      parts.pop_back();
    }
    BOOST_REQUIRE(parts.front() == in_order);
  }
}

BOOST_AUTO_TEST_CASE(a_profile_survives_writing_and_reading) {
  std::mt19937_64 random(5);
  for (int round = 0; round < 50; ++round) {
    const Profile written = random_profile(random);
    write_profile(scratch_file(), written);
    BOOST_REQUIRE(profile::read_profile(scratch_file()) == written);
    const Tables tables = random_tables(random);
    BOOST_REQUIRE(profile::unpack(pack(tables)) == tables);
  }
}

BOOST_AUTO_TEST_CASE(a_cut_or_foreign_file_is_refused_with_its_cause) {
  std::mt19937_64 random(6);
  write_profile(scratch_file(), random_profile(random));
  const std::string whole = read_file(scratch_file());
  BOOST_TEST(complaint_about(whole) == "");
  for (std::size_t length = 16; length < whole.size(); length += 7) {
    BOOST_REQUIRE(complaint_about(whole.substr(0, length)).ends_with("it is cut short"));
  }
  BOOST_TEST(complaint_about("").ends_with("it is empty"));
  BOOST_TEST(complaint_about("<html>some other file</html>").ends_with("not a Waitscope profile"));
  BOOST_TEST(complaint_about(whole + "x").ends_with("other data after its end"));
  std::string changed = whole;
  changed[12] = 9;
  BOOST_TEST(complaint_about(changed).ends_with("use a newer release"));
  changed = whole;
  changed[whole.size() - 20] ^= 1;
  BOOST_TEST(complaint_about(changed).ends_with("a section is damaged"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace waitscope::test
