#include "reports/export/trace_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "reports/export/json_writer.h"

namespace waitscope::exports {
namespace {

constexpr std::size_t kPieceBytes = 1 << 18;

std::string json_string(std::string_view text) {
  JsonWriter json;
  json.value(text);
  return json.take();
}

}  // namespace

std::string one_argument(std::string_view key, std::string_view value) {
  return "{" + json_string(key) + ":" + json_string(value) + "}";
}

TraceEvents::Label::Label(std::string_view name, std::string_view arguments_json)
    : json_("\"name\":" + json_string(name)) {
  if (!arguments_json.empty()) json_.append(",\"args\":").append(arguments_json);
}

TraceEvents::TraceEvents(const Sink& sink, std::uint32_t ranks)
    : sink_(sink), ranks_(ranks), text_("{\"traceEvents\":[") {}

void TraceEvents::name_process(std::uint32_t process, std::string_view name) {
  begin("M", Label("process_name", one_argument("name", name)), {process}, 0);
}

void TraceEvents::name_thread(Track track) {
  begin("M", Label("thread_name", one_argument("name", fmt::format("thread {}", track.thread))),
        track, 0);
}

void TraceEvents::slice(const Label& label, Track track, std::uint64_t from_ns, std::uint64_t to_ns,
                        std::size_t ending_inside) {
  begin("X", label, track, from_ns);
  text_ += ",\"dur\":";
  add_duration(to_ns - from_ns, ending_inside);
}

void TraceEvents::instant(const Label& label, Track track, std::uint64_t time_ns) {
  begin("i", label, track, time_ns);
}

void TraceEvents::counter(const Label& label, std::uint32_t process, std::uint64_t time_ns) {
  begin("C", label, {process}, time_ns);
}

void TraceEvents::arrow(const Label& label, Track from, std::uint64_t from_ns, Track to,
                        std::uint64_t to_ns) {
  begin("s", label, from, from_ns);
  text_ += R"(,"cat":"message","id":)";
  add_number(++arrows_);
  // A receive is recorded at its call's very end, where the next slice may begin.
  begin("f", label, to, to_ns - (to_ns > from_ns ? 1 : 0));
  text_ += R"(,"cat":"message","bp":"e","id":)";
  add_number(arrows_);
}

void TraceEvents::critical(Track where, std::uint64_t from_ns, std::uint64_t to_ns) {
  if (!has_critical_path_) name_process(ranks_, "Critical path");
  has_critical_path_ = true;
  slice(Label(fmt::format("rank {}, thread {}", where.process, where.thread)), {ranks_}, from_ns,
        to_ns);
}

void TraceEvents::finish() { sink_(text_ + (has_events_ ? "}" : "") + "\n]}\n"); }

// Leaves the event open for more fields; the next one closes it.
void TraceEvents::begin(std::string_view phase, const Label& label, Track track,
                        std::uint64_t time_ns) {
  if (text_.size() >= kPieceBytes) {
    sink_(text_);
    text_.clear();
  }
  text_ += has_events_ ? "},\n{" : "\n{";
  has_events_ = true;
  text_.append(label.json()).append(R"(,"ph":")").append(phase);
  // Perfetto expects the kernel's numbering: 0 is the idle task, no two threads have one number,
  // and a primary thread has that of its process.
  const std::uint64_t process = std::uint64_t{track.process} + 1;
  text_ += R"(","pid":)";
  add_number(process);
  text_ += ",\"tid\":";
  add_number(process + track.thread * (std::uint64_t{ranks_} + 1));
  text_ += ",\"ts\":";
  add_microseconds(time_ns);
}

void TraceEvents::add_number(std::uint64_t number) {
  char room[20];
  text_.append(room, std::to_chars(room, room + sizeof room, number).ptr - room);
}

void TraceEvents::add_microseconds(std::uint64_t nanoseconds) {
  add_number(nanoseconds / 1000);
  const std::size_t point = text_.size();
  add_number(1000 + nanoseconds % 1000);
  text_[point] = '.';
}

// Readers that find a slice's end by adding doubles would see it overlap the next slice, or its
// parent. So it ends early by a fraction of a nanosecond, which is less for each slice further out.
// Perfetto rounds that away.
void TraceEvents::add_duration(std::uint64_t nanoseconds, std::size_t ending_inside) {
  constexpr std::size_t kMostHundredths = 40;
  if (nanoseconds == 0) return add_number(0);
  add_microseconds(nanoseconds - 1);
  add_number(100 - kMostHundredths + std::min(ending_inside, kMostHundredths - 1));
  if (text_.back() == '0') text_.pop_back();
}

}  // namespace waitscope::exports
