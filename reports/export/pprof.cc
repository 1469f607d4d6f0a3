#include <zlib.h>

#include <new>
#include <unordered_map>

#include "reports/export/formats.h"
#include "reports/export/path_place.h"
#include "reports/export/whole_units.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

// A protocol buffer message. The field numbers below are those of pprof's profile.proto.
class Message {
 public:
  Message& number(int field, std::uint64_t value) { return varint(field << 3).varint(value); }
  Message& text(int field, std::string_view content) {
    varint(field << 3 | 2).varint(content.size());
    bytes += content;
    return *this;
  }
  Message& nested(int field, const Message& message) { return text(field, message.bytes); }
  Message& varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
    return *this;
  }

  std::string bytes;
};

enum ProfileField {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kString = 6,
  kTimeNanos = 9,
  kDurationNanos = 10,
  kDefaultSampleType = 14,
};

class Writer {
 public:
  explicit Writer(const Analysis& analysis) : analysis_(analysis) { string(""); }

  std::string write() {
    for (const auto& [type, unit] : {std::pair("visits", "count"), std::pair("wait", "nanoseconds"),
                                     std::pair("time", "nanoseconds")}) {
      profile_.nested(kSampleType, Message().number(1, string(type)).number(2, string(unit)));
    }
    profile_.number(kDefaultSampleType, string("time"));
    profile_.number(kTimeNanos, analysis_.run.start_unix_ns);
    profile_.number(kDurationNanos, whole_units(analysis_.run.wall_s, 1e9));
    // It says that functions are named already, so that pprof looks for no binary.
    profile_.nested(kMapping,
                    Message().number(1, 1).number(5, string(analysis_.run.program)).number(7, 1));
    for (Index path = 0; path < analysis_.paths.size(); ++path) add_path(path);
    return std::move(profile_.bytes);
  }

 private:
  std::uint64_t string(const std::string& text) {
    const auto [known, is_new] = strings_.try_emplace(text, strings_.size());
    if (is_new) profile_.text(kString, text);
    return known->second;
  }

  std::uint64_t function(const std::string& name, const std::string& file) {
    const std::uint64_t name_id = string(name);
    const std::uint64_t file_id = string(file);
    const auto [known, is_new] =
        functions_.try_emplace(name_id << 32 | file_id, functions_.size() + 1);
    if (is_new) {
      profile_.nested(kFunction,
                      Message().number(1, known->second).number(2, name_id).number(4, file_id));
    }
    return known->second;
  }

  // Each path is a location, whose id is its index plus one.
  void add_path(Index index) {
    const Path& path = analysis_.paths[index];
    const Place place = place_of(analysis_, path);
    Message line;
    line.number(1, function(analysis_.name_of(path), analysis_.code.file_name(place.file)))
        .number(2, place.line);
    profile_.nested(kLocation, Message().number(1, index + 1).number(2, 1).nested(4, line));
    if (path.self_s == 0 && path.visits == 0) return;
    Message locations;
    for (Index at = index; at != kNone; at = analysis_.paths[at].parent) locations.varint(at + 1);
    Message values;
    values.varint(path.visits)
        .varint(whole_units(path.wait_s, 1e9))
        .varint(whole_units(path.self_s, 1e9));
    profile_.nested(kSample, Message().nested(1, locations).nested(2, values));
  }

  const Analysis& analysis_;
  Message profile_;
  std::unordered_map<std::string, std::uint64_t> strings_;
  std::unordered_map<std::uint64_t, std::uint64_t> functions_;
};

std::string gzip(std::string bytes) {
  constexpr int kGzipWindow = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

std::string pprof(const Analysis& analysis) { return gzip(Writer(analysis).write()); }

}  // namespace waitscope::exports
