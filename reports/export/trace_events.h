#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "reports/export/formats.h"

namespace waitscope::exports {

// Streams Chrome's JSON trace events, which Perfetto reads. Times are nanoseconds.
class TraceEvents {
 public:
  struct Track {
    std::uint32_t process;
    std::uint32_t thread = 0;
  };

  // An event's name and arguments, made once for all the events that share them.
  class Label {
   public:
    explicit Label(std::string_view name, std::string_view arguments_json = "");
    const std::string& json() const { return json_; }

   private:
    std::string json_;
  };

  // Processes are numbered below `ranks`.
  TraceEvents(const Sink& sink, std::uint32_t ranks);

  void name_process(std::uint32_t process, std::string_view name);
  void name_thread(Track track);
  // Those of one track must nest. They may come in any order, but of two that cover the same times
  // the first is the outer one. `ending_inside` counts the slices within it that end when it does.
  void slice(const Label& label, Track track, std::uint64_t from_ns, std::uint64_t to_ns,
             std::size_t ending_inside = 0);
  void instant(const Label& label, Track track, std::uint64_t time_ns);
  // The label's arguments are the values.
  void counter(const Label& label, std::uint32_t process, std::uint64_t time_ns);
  // Between the slices that are open at the two times.
  void arrow(const Label& label, Track from, std::uint64_t from_ns, Track to, std::uint64_t to_ns);
  // A slice of the critical path's own track, which follows the ranks.
  void critical(Track where, std::uint64_t from_ns, std::uint64_t to_ns);

  void finish();

 private:
  void begin(std::string_view phase, const Label& label, Track track, std::uint64_t time_ns);
  void add_number(std::uint64_t number);
  void add_microseconds(std::uint64_t nanoseconds);
  void add_duration(std::uint64_t nanoseconds, std::size_t ending_inside);

  const Sink& sink_;
  std::uint32_t ranks_;
  std::string text_;
  bool has_events_ = false;
  bool has_critical_path_ = false;
  std::uint64_t arrows_ = 0;
};

// Such as {"site":"halo.c:12"}.
std::string one_argument(std::string_view key, std::string_view value);

}  // namespace waitscope::exports
