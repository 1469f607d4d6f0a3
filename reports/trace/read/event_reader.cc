#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "reports/trace/read/archive.h"
#include "reports/trace/read/decoder.h"
#include "reports/trace/read/helper_process.h"

namespace waitscope::trace {
namespace {

constexpr int kLargestChunkBytes = OTF2_CHUNK_SIZE_MAX;
constexpr std::size_t kMostRecords = 1 << 13;
// One record may have 255 metrics. Pages that are never written cost nothing.
constexpr std::size_t kSharedBytes = kMostRecords * 256 * sizeof(Event);

struct Unmap {
  void operator()(Event* events) const { munmap(events, kSharedBytes); }
};

Event* map_shared_events() {
  void* memory = mmap(nullptr, kSharedBytes, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw TraceError("there is no memory to read it");
  return static_cast<Event*>(memory);
}

}  // namespace

struct EventReader::Parts {
  explicit Parts(const Archive::Parts& archive)
      : helper([&](HelperProcess::Words question) { return answer(archive, question); }) {}

  // In the helper. From a location and a count to the events, the records so far and "more".
  HelperProcess::Words answer(const Archive::Parts& archive, HelperProcess::Words question) {
    if (!decoder) {
      // The library allocates and clears chunks for each location; fresh pages would be slow.
      mallopt(M_MMAP_THRESHOLD, kLargestChunkBytes);
      mallopt(M_TRIM_THRESHOLD, 2 * kLargestChunkBytes);
      decoder.emplace(archive);
    }
    batch.clear();
    const bool has_more = decoder->read(question.first, question.second, batch);
    std::ranges::copy(batch, shared.get());
    return {batch.size(), decoder->records(), has_more};
  }

  void ask(std::uint32_t location, std::size_t count) {
    helper.ask({location, std::clamp<std::size_t>(count, 1, kMostRecords)});
    asked = location;
  }

  // Gives whether the location that was asked for has more.
  bool take_answer(std::vector<Event>& events) {
    asked.reset();
    const auto [size, all_records, has_more] = helper.await_answer();
    events.insert(events.end(), shared.get(), shared.get() + size);
    records = all_records;
    return has_more != 0;
  }

  struct Batch {
    std::vector<Event> events;
    bool has_more;
  };

  std::optional<std::uint32_t> asked;
  std::unordered_map<std::uint32_t, Batch> read_ahead;  // By location.
  std::unique_ptr<Event, Unmap> shared{map_shared_events()};
  std::optional<Decoder> decoder;
  std::vector<Event> batch;
  std::uint64_t records = 0;
  HelperProcess helper;  // Last, since its copy of this object never leaves the constructor.
};

EventReader::EventReader(const Archive& archive)
    : parts_(std::make_unique<Parts>(archive.parts())) {}

EventReader::~EventReader() = default;

// The helper decodes a location's next batch while the caller works through this one.
bool EventReader::read(std::uint32_t location, std::size_t count, std::vector<Event>& events) {
  Parts& parts = *parts_;
  if (parts.asked && *parts.asked != location) {
    Parts::Batch& batch = parts.read_ahead[*parts.asked];
    batch.has_more = parts.take_answer(batch.events);
  }
  bool has_more = false;
  if (const auto ready = parts.read_ahead.extract(location)) {
    events.insert(events.end(), ready.mapped().events.begin(), ready.mapped().events.end());
    has_more = ready.mapped().has_more;
  } else {
    if (!parts.asked) parts.ask(location, count);
    has_more = parts.take_answer(events);
  }
  if (has_more) parts.ask(location, count);
  return has_more;
}

std::uint64_t EventReader::records() const { return parts_->records; }

}  // namespace waitscope::trace
