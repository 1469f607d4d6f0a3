#include "reports/trace/read/decoder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>

namespace waitscope::trace {
namespace {

constexpr std::uint64_t kChunkBudget = 256 << 20;
constexpr std::uint64_t kMostOpenFiles = 256;
constexpr std::size_t kSpillBatch = 1 << 14;
constexpr std::size_t kShortEvent = offsetof(Event, peer);

std::size_t stored_size(EventType type) {
  return type == EventType::kEnter || type == EventType::kLeave ? kShortEvent : sizeof(Event);
}

std::string events_of(const Location& location) {
  return "the events of rank " + std::to_string(location.rank) + ", thread " +
         std::to_string(location.thread);
}

// /tmp is often memory.
Descriptor open_spill_file() {
  const char* chosen = std::getenv("TMPDIR");
  std::string path = std::string(chosen != nullptr ? chosen : "/var/tmp") + "/waitscope-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file) throw_errno("no temporary file could be made for it (set TMPDIR)");
  unlink(path.c_str());
  return file;
}

}  // namespace

Decoder::Decoder(const Archive::Parts& archive)
    : archive_(archive),
      reader_(open_otf2(archive.anchor_path)),
      callbacks_(OTF2_EvtReaderCallbacks_New(), OTF2_EvtReaderCallbacks_Delete) {
  subscribe(callbacks_.get());
  for (const Location& location : archive.definitions.locations) {
    sources_.push_back({{archive, location}});
    check(OTF2_Reader_SelectLocation(reader_.get(), location.ref), "its locations");
  }
  std::uint64_t event_chunk = 0, definition_chunk = 0;
  check(OTF2_Reader_GetChunkSize(reader_.get(), &event_chunk, &definition_chunk), "its events");
  most_open_ = std::min(kMostOpenFiles, kChunkBudget / (2 * event_chunk + 1));
  check(OTF2_Reader_OpenDefFiles(reader_.get()), "its definitions");
  check(OTF2_Reader_OpenEvtFiles(reader_.get()), "its events");
}

// They hold the tables that translate the location's references, and its clock's offsets.
void Decoder::read_local_definitions(const Location& location, const std::string& path) {
  if (size_of_whole_file(path) == 0) {
    // Other tools may write none, but without them these two's events would be misread.
    const Definitions& trace = archive_.definitions;
    if (!trace.is_waitscopes() && !trace.creator.starts_with("Score-P")) return;
    throw TraceError("its file " + std::string(base_name(path)) + " is missing");
  }
  OTF2_DefReader* definitions = OTF2_Reader_GetDefReader(reader_.get(), location.ref);
  std::uint64_t count = 0;
  check(OTF2_Reader_ReadAllLocalDefinitions(reader_.get(), definitions, &count),
        events_of(location));
  OTF2_Reader_CloseDefReader(reader_.get(), definitions);
}

void Decoder::open(Source& source) {
  const Location& location = source.translation.location;
  const std::string stem = archive_.stem + "/" + std::to_string(location.ref);
  source.was_opened = true;
  source.file_bytes = size_of_whole_file(stem + ".evt");
  if (source.file_bytes == 0) {
    if (location.events == 0) return;
    throw TraceError(events_of(location) + " are missing");
  }
  read_local_definitions(location, stem + ".def");
  source.reader = OTF2_Reader_GetEvtReader(reader_.get(), location.ref);
  check(OTF2_Reader_RegisterEvtCallbacks(reader_.get(), source.reader, callbacks_.get(),
                                         &source.translation),
        events_of(location));
  ++open_count_;
}

bool Decoder::decode(Source& source, std::size_t count, std::vector<Event>& events) {
  const Location& location = source.translation.location;
  source.translation.events = &events;
  std::uint64_t records = 0;
  const OTF2_ErrorCode code = OTF2_EvtReader_ReadEvents(source.reader, count, &records);
  if (source.translation.fault != nullptr) {
    throw TraceError(events_of(location) + " " + source.translation.fault);
  }
  if (code != OTF2_SUCCESS) check(code, events_of(location));
  source.records += records;
  records_ += records;
  const bool has_ended = records < count;
  if (source.records > source.file_bytes ||
      (has_ended && archive_.definitions.is_waitscopes() && source.records != location.events)) {
    throw TraceError(events_of(location) + " are not those that its definitions count");
  }
  if (!has_ended) return true;
  OTF2_Reader_CloseEvtReader(reader_.get(), std::exchange(source.reader, nullptr));
  --open_count_;
  return false;
}

void Decoder::spill(Source& source) {
  if (!spill_file_) spill_file_ = open_spill_file();
  source.spill_at = spill_size_;
  std::vector<Event> events;
  while (source.reader != nullptr) {
    events.clear();
    bytes_.clear();
    decode(source, kSpillBatch, events);
    for (const Event& event : events) {
      bytes_.append(reinterpret_cast<const char*>(&event), stored_size(event.type));
    }
    if (!write_all(spill_file_.get(), bytes_)) {
      throw_errno("its temporary file could not be written (set TMPDIR)");
    }
    spill_size_ += bytes_.size();
  }
  source.spill_end = spill_size_;
}

void Decoder::read_spilled(Source& source, std::size_t count, std::vector<Event>& events) {
  bytes_.resize(std::min(source.spill_end - source.spill_at, count * sizeof(Event)));
  if (pread(spill_file_.get(), bytes_.data(), bytes_.size(), static_cast<off_t>(source.spill_at)) !=
      static_cast<ssize_t>(bytes_.size())) {
    throw_errno("its temporary file could not be read");
  }
  std::size_t at = 0;
  for (; count > 0 && at < bytes_.size(); --count) {
    const auto type = static_cast<EventType>(bytes_[at + offsetof(Event, type)]);
    std::memcpy(static_cast<void*>(&events.emplace_back()), &bytes_[at], stored_size(type));
    at += stored_size(type);
  }
  source.spill_at += at;
}

bool Decoder::read(std::uint32_t location, std::size_t count, std::vector<Event>& events) {
  Source& source = sources_.at(location);
  if (!source.was_opened) open(source);
  if (source.reader != nullptr) {
    if (decode(source, count, events) && open_count_ > most_open_) spill(source);
  } else if (source.spill_at < source.spill_end) {
    read_spilled(source, count, events);
  }
  return source.reader != nullptr || source.spill_at < source.spill_end;
}

}  // namespace waitscope::trace
