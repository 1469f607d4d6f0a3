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

// It keeps the file open, so another profile may take the file's name meanwhile.
class SectionInFile {
 public:
  SectionInFile(std::shared_ptr<const Descriptor> file, std::uint64_t offset, std::size_t size)
      : file_(std::move(file)), offset_(offset), size_(size) {}

  std::string read() const {
    std::string bytes(size_, '\0');
    for (std::size_t done = 0; done < size_;) {
      const ssize_t length = pread(file_->get(), bytes.data() + done, size_ - done, offset_ + done);
      if (length < 0) throw_errno("cannot read the profile");
      if (length == 0) throw FormatError("it is cut short");
      done += length;
    }
    return bytes;
  }

 private:
  std::shared_ptr<const Descriptor> file_;
  std::uint64_t offset_;
  std::size_t size_;
};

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
  explicit FileReader(const std::string& path)
      : file_(std::make_shared<Descriptor>(open_file(path, O_RDONLY | O_NONBLOCK))) {
    struct stat status{};
    if (fstat(file_->get(), &status) != 0 || !S_ISREG(status.st_mode)) {
      throw FormatError("it is not a regular file");
    }
    size_ = status.st_size;
  }

  std::uint64_t bytes_passed() const { return offset_; }
  std::uint64_t bytes_left() const { return size_ - offset_; }

  SectionInFile pass(std::size_t size) {
    if (size > bytes_left()) throw FormatError("it is cut short");
    return {file_, std::exchange(offset_, offset_ + size), size};
  }

  std::string take(std::size_t size) { return pass(size).read(); }

  template <typename Header>
  Header take_header() {
    Header header{};
    take(sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
    return header;
  }

 private:
  std::shared_ptr<const Descriptor> file_;
  std::uint64_t size_ = 0;
  std::uint64_t offset_ = 0;
};

Profile read_sections(FileReader file, std::uint64_t bytes_to_hold) {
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
    PackedRank& rank = profile.ranks.emplace_back(PackedRank{section.rank});
    if (file.bytes_passed() < bytes_to_hold) {
      rank.bytes = file.take(section.bytes);
    } else {
      rank.in_file = std::make_shared<SectionInFile>(file.pass(section.bytes));
    }
  }
  profile.shared = unpack(file.take(section.bytes));
  if (file.bytes_left() != 0) throw FormatError("it has other data after its end");
  return profile;
}

}  // namespace

std::string PackedRank::read_bytes() const {
  return bytes.empty() && in_file ? in_file->read() : bytes;
}

ProfileWriter::ProfileWriter(Sink sink)
    : sink_(std::move(sink)), piece_(bytes_of(FileHeader{kMagic, kFormatVersion})) {}

void ProfileWriter::add(const PackedRank& rank) {
  const std::string bytes = rank.read_bytes();
  if (piece_.size() + sizeof(SectionHeader) + bytes.size() > kPieceBytes) flush();
  piece_ += bytes_of(SectionHeader{rank.rank, static_cast<std::uint32_t>(bytes.size())});
  piece_ += bytes;
}

void ProfileWriter::finish(const Tables& shared) {
  add({kSharedSection, pack(shared)});
  flush();
}

void ProfileWriter::flush() { sink_(std::exchange(piece_, {})); }

void write_profile(const std::string& path, const Profile& profile) {
  PendingFile file(path);
  ProfileWriter writer([&](std::string_view bytes) { file.write(bytes); });
  for (const PackedRank& rank : profile.ranks) writer.add(rank);
  writer.finish(profile.shared);
  file.commit();
}

Profile read_profile(const std::string& path, std::uint64_t bytes_to_hold) {
  try {
    return read_sections(FileReader(path), bytes_to_hold);
  } catch (const FormatError& error) {
    throw FormatError(fmt::format("cannot read {}: {}", path, error.what()));
  }
}

}  // namespace waitscope::profile
