#include "reports/export/trace_events.h"

#include <fmt/core.h>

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

TraceEvents::TraceEvents(const Sink& sink) : sink_(sink), text_("{\"traceEvents\":[") {}

void TraceEvents::name_process(std::uint32_t process, std::string_view name) {
  begin("M", Label("process_name", one_argument("name", name)), {process}, 0);
}

void TraceEvents::name_thread(Track track) {
  begin("M", Label("thread_name", one_argument("name", fmt::format("thread {}", track.thread))),
        track, 0);
}

void TraceEvents::slice(const Label& label, Track track, std::uint64_t from_ns,
                        std::uint64_t to_ns) {
  begin("X", label, track, from_ns);
  text_ += ",\"dur\":";
  add_microseconds(to_ns - from_ns);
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
  begin("f", label, to, to_ns);
  text_ += R"(,"cat":"message","bp":"e","id":)";
  add_number(arrows_);
}

void TraceEvents::critical(std::uint32_t ranks, Track where, std::uint64_t from_ns,
                           std::uint64_t to_ns) {
  if (!has_critical_path_) name_process(ranks, "Critical path");
  has_critical_path_ = true;
  slice(Label(fmt::format("rank {}, thread {}", where.process, where.thread)), {ranks}, from_ns,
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
  // Perfetto takes 0 for the kernel's idle task.
  text_ += R"(","pid":)";
  add_number(std::uint64_t{track.process} + 1);
  text_ += ",\"tid\":";
  add_number(std::uint64_t{track.thread} + 1);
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

}  // namespace waitscope::exports
