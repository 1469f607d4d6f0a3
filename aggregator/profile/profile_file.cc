#include "aggregator/profile/profile_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>

#include "support/file.h"

namespace waitscope::profile {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 12> kMagic = {'W', 'A', 'I', 'T',  'S',  'C',
                                         'O', 'P', 'E', '\r', '\n', 0};
constexpr std::uint32_t kSharedSection = 0xffffffff;

struct FileHeader {
  std::array<char, 12> magic;
  std::uint32_t version;
};

struct SectionHeader {
  std::uint32_t rank;  // Or kSharedSection.
  std::uint32_t bytes;
};

template <typename Header>
std::string_view bytes_of(const Header& header) {
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

class FileReader {
 public:
  // O_NONBLOCK, so that a named pipe is refused instead of waited for.
  explicit FileReader(const std::string& path) : file_(open_file(path, O_RDONLY | O_NONBLOCK)) {
    struct stat status{};
    if (fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
      throw FormatError("it is not a regular file");
    }
    bytes_left_ = status.st_size;
  }

  std::uint64_t bytes_left() const { return bytes_left_; }

  std::string take(std::size_t size) {
    if (size > bytes_left_) throw FormatError("it is cut short");
    std::string bytes(size, '\0');
    for (std::size_t done = 0; done < size;) {
      const ssize_t length = read(file_.get(), bytes.data() + done, size - done);
      if (length <= 0) throw FormatError("it is cut short");
      done += length;
    }
    bytes_left_ -= size;
    return bytes;
  }

  template <typename Header>
  Header take_header() {
    Header header{};
    take(sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
    return header;
  }

 private:
  Descriptor file_;
  std::uint64_t bytes_left_ = 0;
};

Profile read_sections(FileReader file) {
  if (file.bytes_left() == 0) throw FormatError("it is empty");
  const auto header =
      file.bytes_left() < sizeof(FileHeader) ? FileHeader{} : file.take_header<FileHeader>();
  if (header.magic != kMagic) throw FormatError("it is not a Waitscope profile");
  if (header.version != kFormatVersion) {
    throw FormatError(
        fmt::format("it has format {}, and this Waitscope reads format {}; use a "
                    "newer release",
                    header.version, kFormatVersion));
  }
  Profile profile;
  auto section = file.take_header<SectionHeader>();
  for (; section.rank != kSharedSection; section = file.take_header<SectionHeader>()) {
    const bool in_order = profile.ranks.empty() || section.rank > profile.ranks.back().rank;
    if (!in_order || section.bytes == 0) throw FormatError("its ranks are damaged");
    if (section.rank >= kMostRanks) throw FormatError("it has a rank past the limit of 16777216");
    profile.ranks.push_back({section.rank, file.take(section.bytes)});
  }
  profile.shared = unpack(file.take(section.bytes));
  if (file.bytes_left() != 0) throw FormatError("it has other data after its end");
  return profile;
}

}  // namespace

ProfileWriter::ProfileWriter(Sink sink) : sink_(std::move(sink)) {
  sink_(bytes_of(FileHeader{kMagic, kFormatVersion}));
}

void ProfileWriter::add(const PackedRank& rank) {
  const SectionHeader header{rank.rank, static_cast<std::uint32_t>(rank.bytes.size())};
  sink_(std::string(bytes_of(header)) + rank.bytes);
}

void ProfileWriter::finish(const Tables& shared) { add({kSharedSection, pack(shared)}); }

void write_profile(const std::string& path, const Profile& profile) {
  PendingFile file(path);
  ProfileWriter writer([&](std::string_view bytes) { file.write(bytes); });
  for (const PackedRank& rank : profile.ranks) writer.add(rank);
  writer.finish(profile.shared);
  file.commit();
}

Profile read_profile(const std::string& path) {
  try {
    return read_sections(FileReader(path));
  } catch (const FormatError& error) {
    throw FormatError(fmt::format("cannot read {}: {}", path, error.what()));
  }
}

}  // namespace waitscope::profile
