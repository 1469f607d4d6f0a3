#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "aggregator/trace/conventions.h"
#include "reports/trace/read/archive_parts.h"
#include "reports/trace/read/helper_process.h"
#include "reports/trace/read/otf2_input.h"
#include "reports/trace/read/raw_definitions.h"
#include "reports/trace/read/region_naming.h"

namespace waitscope::trace {
namespace {

constexpr std::string_view kEnding = ".otf2";

std::string taken(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text == nullptr ? "" : text;
}

void read_anchor(OTF2_Reader* reader, Definitions& definitions) {
  char* text = nullptr;
  check(OTF2_Reader_GetCreator(reader, &text), "the anchor file");
  definitions.creator = taken(text);
  std::uint32_t count = 0;
  char** names = nullptr;
  check(OTF2_Reader_GetPropertyNames(reader, &count, &names), "the anchor file");
  for (std::uint32_t i = 0; i < count; ++i) {
    if (OTF2_Reader_GetProperty(reader, names[i], &text) != OTF2_SUCCESS) continue;
    definitions.properties[names[i]] = taken(text);
  }
  std::free(static_cast<void*>(names));
}

// Turns references into positions.
class Resolver {
 public:
  Resolver(const RawDefinitions& raw, Archive::Parts& parts)
      : raw_(raw), parts_(parts), out_(parts.definitions) {}

  void resolve() {
    resolve_clock();
    resolve_locations();
    resolve_regions();
    resolve_communicators();
    resolve_metrics();
    for (const auto& [ref, name] : raw_.attributes) {
      if (raw_.text(name) == kSkippedAttribute) parts_.skipped_attribute = ref;
      if (raw_.text(name) == kSequenceAttribute) parts_.sequence_attribute = ref;
    }
  }

 private:
  void resolve_clock() {
    if (raw_.ticks_per_second == 0) throw TraceError("it does not say how fast its clock runs");
    parts_.ns_per_tick = 1e9 / static_cast<double>(raw_.ticks_per_second);
    parts_.first_tick = raw_.first_tick;
    // Another clock is moved to where events before the stated beginning still have a time.
    out_.begin_ns = parts_.ns_per_tick == 1 ? raw_.first_tick : std::uint64_t{1} << 50;
    out_.end_ns = parts_.nanoseconds(raw_.first_tick + raw_.ticks);
    out_.begin_unix_ns = raw_.unix_ns;
  }

  // MPI's processes in the order of their ranks, and then any others.
  void resolve_locations() {
    std::map<OTF2_LocationGroupRef, std::vector<OTF2_LocationRef>> threads;
    for (const auto& [ref, thread] : raw_.threads) {
      if (raw_.processes.contains(thread.process)) threads[thread.process].push_back(ref);
    }
    const auto world = raw_.worlds.find(OTF2_PARADIGM_MPI);
    out_.uses_mpi = world != raw_.worlds.end() && !world->second.empty();
    if (out_.uses_mpi) {
      for (const OTF2_LocationRef ref : world->second) {
        const auto thread = raw_.threads.find(ref);
        if (thread == raw_.threads.end()) throw TraceError("one of its ranks has no location");
        if (auto process = threads.extract(thread->second.process)) {
          add_process(process.key(), process.mapped());
        }
      }
    }
    for (const auto& [process, refs] : threads) add_process(process, refs);
    if (out_.locations.empty()) throw TraceError("it has no threads");
  }

  void add_process(OTF2_LocationGroupRef process, const std::vector<OTF2_LocationRef>& refs) {
    const auto rank = static_cast<std::uint32_t>(out_.ranks.size());
    const auto host = raw_.hosts.find(raw_.processes.at(process).host);
    out_.ranks.push_back({host == raw_.hosts.end() ? "" : raw_.text(host->second),
                          static_cast<std::uint32_t>(out_.locations.size()),
                          static_cast<std::uint32_t>(refs.size())});
    for (std::uint32_t i = 0; i < refs.size(); ++i) {
      const RawDefinitions::Location& thread = raw_.threads.at(refs[i]);
      const auto number = out_.is_waitscopes() ? static_cast<std::uint32_t>(refs[i] >> 32) : i;
      location_of_[refs[i]] = out_.locations.size();
      out_.locations.push_back({refs[i], rank, number, thread.events, raw_.text(thread.name)});
      out_.events += thread.events;
    }
  }

  void resolve_regions() {
    // Waitscope has a region for each path, so the same few names come very often.
    std::map<std::tuple<OTF2_StringRef, OTF2_RegionRole, OTF2_Paradigm>, std::uint32_t> firsts;
    for (const auto& [ref, raw] : raw_.regions) {
      const auto index = static_cast<std::uint32_t>(out_.regions.size());
      const auto [first, is_new] = firsts.try_emplace({raw.name, raw.role, raw.paradigm}, index);
      RegionDefinition region =
          is_new ? RegionDefinition{.name = raw_.text(raw.name)} : out_.regions[first->second];
      region.ref = ref;
      region.linkage_name = raw_.text(raw.linkage_name);
      region.line = raw.line;
      region.file = raw.line == 0 ? "" : raw_.text(raw.file);
      const Shown shown =
          is_new ? classify(region, raw.role, raw.paradigm, out_) : parts_.shown[first->second];
      note_program(raw);
      parts_.shown.push_back(shown);
      parts_.regions.set(ref, index);
      out_.regions.push_back(std::move(region));
    }
  }

  // Score-P has a region for the program, and EZTrace states it as every region's file.
  void note_program(const RawDefinitions::Region& raw) {
    if (raw.paradigm == OTF2_PARADIGM_MEASUREMENT_SYSTEM &&
        raw.role == OTF2_REGION_ROLE_ARTIFICIAL && raw_.text(raw.name) != "TRACE BUFFER FLUSH") {
      if (out_.program.empty()) out_.program = raw_.text(raw.linkage_name);
    } else if (raw_.text(raw.name) == "EZTrace finalize") {
      out_.program = raw_.text(raw.file);
      out_.events = 0;  // It states 2 for every thread.
    }
  }

  // Locations, or ranks. A member outside the trace is kNoIndex.
  std::vector<std::uint32_t> members_of(const RawDefinitions::Group& group, bool as_ranks) const {
    std::vector<std::uint32_t> members;
    const auto world = raw_.worlds.find(group.paradigm);
    for (const std::uint64_t member : group.members) {
      const bool is_listed = world != raw_.worlds.end() && member < world->second.size();
      const auto found = is_listed ? location_of_.find(world->second[member]) : location_of_.end();
      members.push_back(found == location_of_.end() ? kNoIndex
                        : as_ranks                  ? out_.locations[found->second].rank
                                                    : found->second);
    }
    return members;
  }

  static void part_sides(std::string_view group_name, CommunicatorDefinition& communicator) {
    if (!group_name.starts_with(kBothSidesName)) return;
    std::vector<std::uint32_t>& ranks = communicator.ranks;
    std::size_t first_side = 0;
    std::from_chars(group_name.begin() + kBothSidesName.size(), group_name.end(), first_side);
    if (first_side == 0 || first_side >= ranks.size()) return;
    communicator.other_ranks.assign(ranks.begin() + static_cast<std::ptrdiff_t>(first_side),
                                    ranks.end());
    ranks.resize(first_side);
  }

  void resolve_communicators() {
    for (const auto& [ref, raw] : raw_.communicators) {
      const auto group = raw_.groups.find(raw.group);
      if (group == raw_.groups.end()) continue;
      if (group->second.paradigm == OTF2_PARADIGM_OPENMP) {
        parts_.teams.set(ref, out_.teams.size());
        out_.teams.push_back(members_of(group->second, false));
      }
      if (group->second.paradigm != OTF2_PARADIGM_MPI) continue;
      const auto other = raw_.groups.find(raw.other_group);
      parts_.communicators.set(ref, out_.communicators.size());
      parts_.names_world_ranks.push_back(group->second.has_global_members);
      out_.communicators.push_back({raw_.text(raw.name), group->second.is_self,
                                    members_of(group->second, true),
                                    other == raw_.groups.end() ? std::vector<std::uint32_t>{}
                                                               : members_of(other->second, true)});
      part_sides(raw_.text(group->second.name), out_.communicators.back());
    }
    for (const auto& [ref, communicator] : raw_.windows) {
      const std::uint32_t index = parts_.communicators[communicator];
      if (index == kNoIndex) continue;
      parts_.windows.set(ref, out_.communicators.size());
      parts_.names_world_ranks.push_back(static_cast<bool>(parts_.names_world_ranks[index]));
      out_.communicators.push_back(CommunicatorDefinition(out_.communicators[index]));
    }
    if (raw_.windows.empty()) return;
    for (const auto& [ref, group] : raw_.groups) {
      if (group.paradigm != OTF2_PARADIGM_MPI) continue;
      parts_.groups.set(ref, out_.groups.size());
      out_.groups.push_back(members_of(group, true));
    }
  }

  void resolve_metrics() {
    References members;
    for (const auto& [ref, raw] : raw_.metrics) {
      members.set(ref, out_.metrics.size());
      out_.metrics.push_back(
          {raw_.text(raw.name), raw_.text(raw.unit), raw.mode == OTF2_METRIC_ACCUMULATED_START});
    }
    for (const auto& [ref, refs] : raw_.metric_classes) {
      parts_.metric_classes.set(ref, parts_.metrics_of_class.size());
      std::vector<std::uint32_t>& metrics = parts_.metrics_of_class.emplace_back();
      for (const OTF2_MetricMemberRef member : refs) metrics.push_back(members[member]);
    }
  }

  const RawDefinitions& raw_;
  Archive::Parts& parts_;
  Definitions& out_;
  std::unordered_map<OTF2_LocationRef, std::uint32_t> location_of_;
};

}  // namespace

bool Definitions::is_waitscopes() const { return properties.contains(kRunProperty); }

Archive::Archive(const std::string& anchor_path) : parts_(std::make_unique<Parts>()) {
  if (!anchor_path.ends_with(kEnding)) throw TraceError("its name does not end in .otf2");
  parts_->anchor_path = anchor_path;
  parts_->stem = anchor_path.substr(0, anchor_path.size() - kEnding.size());
  const auto read = [this] {
    const Otf2Reader reader = open_otf2(parts_->anchor_path);
    if (size_of_whole_file(parts_->stem + ".def") == 0)
      throw TraceError("it has no definitions, which belong in " + parts_->stem + ".def");
    read_anchor(reader.get(), parts_->definitions);
    return RawDefinitions(reader.get());
  };
  // What the library has survived once, it can read here too.
  HelperProcess trial([&](HelperProcess::Words) {
    read();
    return HelperProcess::Words{};
  });
  trial.ask({});
  trial.await_answer();
  Resolver(read(), *parts_).resolve();
}

Archive::~Archive() = default;

const Definitions& Archive::definitions() const { return parts_->definitions; }

}  // namespace waitscope::trace
