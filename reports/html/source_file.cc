#include "reports/html/source_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <system_error>

#include "support/file.h"
#include "support/words.h"

namespace waitscope::html {
namespace {

constexpr off_t kLargestSource = 32 << 20;
constexpr std::string_view kExtensions[] = {
    "c",   "cc",  "cpp", "cxx", "c++", "cu",  "cuh", "hip", "h",   "hh",  "hpp", "hxx",
    "h++", "inc", "inl", "ipp", "tcc", "tpp", "txx", "f",   "for", "ftn", "fpp", "f77",
    "f90", "f95", "f03", "f08", "f18", "fi",  "fh",  "rs",  "pyx", "s"};

bool has_source_extension(std::string_view path) {
  const std::string_view name = base_name(path);
  const std::size_t dot = name.rfind('.');
  return dot != std::string_view::npos && dot > 0 &&
         std::ranges::count(kExtensions, lower_case(name.substr(dot + 1))) > 0;
}

SourceFile read_candidate(const std::string& path, std::uint64_t unchanged_since_unix_ns) {
  char target[PATH_MAX];
  struct stat facts{};
  if (realpath(path.c_str(), target) == nullptr || stat(target, &facts) != 0) return {};
  // It is the target that counts: a link named like a source may lead anywhere.
  if (!has_source_extension(target) || !S_ISREG(facts.st_mode) || facts.st_size > kLargestSource) {
    return {SourceStatus::kNotSource};
  }
  try {
    std::string text = read_file(target);
    if (modified_unix_ns(target) > unchanged_since_unix_ns) return {SourceStatus::kChanged};
    if (text.find('\0') != std::string::npos) return {SourceStatus::kNotSource};
    return {SourceStatus::kRead, std::move(text)};
  } catch (const std::system_error&) {
    return {};
  }
}

}  // namespace

std::uint64_t modified_unix_ns(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0 || facts.st_mtim.tv_sec < 0) return 0;
  return facts.st_mtim.tv_sec * 1'000'000'000ULL + facts.st_mtim.tv_nsec;
}

SourceFile read_source(const std::string& path, const std::vector<std::string>& search_path,
                       std::uint64_t unchanged_since_unix_ns) {
  if (path.size() >= PATH_MAX) return {};
  // A relative path would mean another file in each directory that the report is made in.
  const bool is_absolute = path.starts_with('/');
  SourceFile in_place = is_absolute ? read_candidate(path, unchanged_since_unix_ns) : SourceFile{};
  if (in_place.status == SourceStatus::kRead) return in_place;

  // The longest tail that exists decides, as a shorter one may be another file of the same name.
  const std::string rooted = is_absolute ? path : "/" + path;
  for (std::size_t tail = 0; tail != std::string::npos; tail = rooted.find('/', tail + 1)) {
    for (const std::string& directory : search_path) {
      SourceFile found = read_candidate(directory + rooted.substr(tail), unchanged_since_unix_ns);
      if (found.status != SourceStatus::kMissing) return found;
    }
  }
  return in_place;
}

}  // namespace waitscope::html
