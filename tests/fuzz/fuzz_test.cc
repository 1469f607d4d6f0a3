#include <fmt/core.h>
#include <zstd.h>

#include <boost/test/unit_test.hpp>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/profile_file.h"
#include "support/file.h"
#include "tests/harness/launch.h"

namespace waitscope::test {
namespace {

// Seeded and quick, unless FUZZ_SECONDS asks for a long run.
void fuzz(const std::string& reader, const std::vector<std::string>& seeds) {
  const std::string directory = scratch_directory();
  shell_or_throw("mkdir corpus", directory);
  for (std::size_t i = 0; i < seeds.size(); ++i)
    write_file(fmt::format("{}/corpus/{}", directory, i), seeds[i]);
  const int seconds = std::stoi(environment_or("FUZZ_SECONDS", "0"));
  const Outcome outcome = shell(
      fmt::format(
          "FUZZ_READER={} {} -seed=1 -rss_limit_mb=1024 -malloc_limit_mb=256 -timeout=20 {} corpus",
          reader, project_file("tests/fuzz/readers_fuzzer"),
          seconds > 0 ? fmt::format("-max_total_time={}", seconds) : "-runs=2000"),
      directory, seconds + 120);
  BOOST_TEST(outcome.status == 0, outcome.err);
  BOOST_TEST_MESSAGE(reader << ": " << outcome.err.substr(outcome.err.rfind("\n#")));
}

const std::string& real_profile_path() {
  static const std::string path = launch_or_throw({.command = "ls"}).directory + "/profile.wsp";
  return path;
}

std::string unpacked(const std::string& packed) {
  std::string bytes(ZSTD_getFrameContentSize(packed.data(), packed.size()), '\0');
  ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  return bytes;
}

// A small file with one section that claims to unpack to `bytes`.
std::string file_claiming(std::uint64_t bytes) {
  const std::string frame =
      "\x28\xb5\x2f\xfd\xe0" + std::string(reinterpret_cast<char*>(&bytes), 8);
  profile::Profile claim = merge::load_run(real_profile_path());
  claim.ranks.front().bytes = frame;
  const std::string path = scratch_directory() + "/claim.wsp";
  profile::write_profile(path, claim);
  return path;
}

}  // namespace

BOOST_AUTO_TEST_CASE(profiles) {
  const profile::Profile run = merge::load_run(real_profile_path());
  fuzz("profile", {read_file(real_profile_path()), unpacked(pack(run.shared)),
                   unpacked(run.ranks.front().bytes)});
}

BOOST_AUTO_TEST_CASE(snapshots) {
  const std::string shared = unpacked(pack(merge::load_run(real_profile_path()).shared));
  fuzz("snapshots", {shared + shared});
}

BOOST_AUTO_TEST_CASE(filters) {
  fuzz("filter",
       {"\xef\xbb\xbfSCOREP_FILE_NAMES_BEGIN EXCLUDE */[a-f].c? SCOREP_FILE_NAMES_END\r\n",
        "SCOREP_REGION_NAMES_BEGIN # c\n\tEXCLUDE *f\\* INCLUDE MANGLED _Z* DEMANGLED x\n"
        "SCOREP_REGION_NAMES_END\n"});
}

BOOST_AUTO_TEST_CASE(options) {
  fuzz("options", {"WAITSCOPE_MEMORY=1.5 GB", "WAITSCOPE_SAMPLING=PAPI_TOT_CYC@2M",
                   "WAITSCOPE_PROBES=io, heap", "WAITSCOPE_SNAPSHOT=5ms", "WAITSCOPE_LOG=warning",
                   "WAITSCOPE_MERGE=off", "WAITSCOPE_SEARCH_PATH=a:b"});
}

BOOST_AUTO_TEST_CASE(input_past_a_limit_is_refused_within_caps_on_memory_and_time) {
  const std::string directory = scratch_directory();
  shell_or_throw("truncate -s 100G huge", directory);
  const std::string capped = "ulimit -v 400000 -t 5; waitscope ";
  for (const auto& [arguments, cause] : {
           std::pair<std::string, std::string>{"report " + file_claiming(std::uint64_t{1} << 40),
                                               "limit"},
           {"report " + file_claiming(900 << 20), "limit"},
           {"report huge", "not a Waitscope profile"},
           {"score -f huge " + real_profile_path(), "16 M"},
       }) {
    const Outcome outcome = shell(capped + arguments, directory);
    BOOST_TEST(outcome.status == 2, arguments);
    BOOST_TEST(contains(outcome.err, cause), outcome.err);
  }
}

}  // namespace waitscope::test
