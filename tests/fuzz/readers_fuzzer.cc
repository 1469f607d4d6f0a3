// libFuzzer's entry point for each reader of outside input; FUZZ_READER picks one.
#include <zstd.h>

#include <cstdlib>
#include <filesystem>
#include <map>

#include "aggregator/merge/load_run.h"
#include "aggregator/profile/definition_rows.h"
#include "aggregator/profile/profile_file.h"
#include "aggregator/profile/rank_rows.h"
#include "aggregator/profile/run_directory.h"
#include "aggregator/profile/run_rows.h"
#include "support/file.h"
#include "support/filter.h"
#include "support/options.h"

namespace waitscope::test {
namespace {

// Mutations of packed bytes die at the checksum, so the fuzzer's bytes are packed for it.
std::string packed(std::string_view section) {
  std::string bytes(ZSTD_compressBound(section.size()), '\0');
  bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), section.data(), section.size(), -5));
  return bytes;
}

void read_rows(const profile::Tables& tables) {
  tables.rows<profile::SymbolRow>();
  tables.rows<profile::MeasureRow>();
  tables.only_row<profile::RunRow>();
  if (profile::unpack(pack(tables)) != tables) std::abort();
}

void read_run(const std::string& path) {
  const profile::Profile run = merge::load_run(path);
  read_rows(run.shared);
  for (const profile::PackedRank& rank : run.ranks) read_rows(rank.tables());
}

void read_profile(std::string_view input) {
  if (!input.starts_with("WAITSCOPE")) return read_rows(profile::unpack(packed(input)));
  write_file("profile.wsp", input);
  read_run("profile.wsp");
}

// Each half of the input is the shared tables of one snapshot.
void read_snapshots(std::string_view input) {
  std::filesystem::create_directories(std::string("run/") + profile::kSnapshotsName);
  const std::size_t half = input.size() / 2;
  for (const std::uint32_t rank : {0, 1}) {
    profile::write_profile(profile::snapshot_path("run", rank),
                           {profile::unpack(packed(input.substr(rank * half, half))),
                            {{rank, pack(profile::Tables())}}});
  }
  read_run("run");
}

void read_filter(std::string_view input) {
  Filter::parse(input, "fuzzed").excludes("void ns::f<int>(char*)", "_ZN2ns1fIiEEvPc", "src/f.cc");
}

void read_options(std::string_view input) {
  const std::string entry(input);
  const char* const environment[] = {entry.c_str(), nullptr};
  parse_options(environment);
}

const std::map<std::string, void (*)(std::string_view)> kReaders = {{"profile", read_profile},
                                                                    {"snapshots", read_snapshots},
                                                                    {"filter", read_filter},
                                                                    {"options", read_options}};

}  // namespace
}  // namespace waitscope::test

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto read = waitscope::test::kReaders.at(std::getenv("FUZZ_READER"));
  try {
    read({data, size});
  } catch (const std::runtime_error&) {     // NOLINT(bugprone-empty-catch): a refusal is right.
  } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
