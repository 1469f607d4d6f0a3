#include "reports/trace/read/raw_definitions.h"

#include "reports/trace/read/otf2_input.h"

namespace waitscope::trace {
namespace {

using Raw = RawDefinitions;

// Makes one of OTF2's callbacks from a function that takes the definitions and the record's fields.
template <typename Handler>
auto callback(Handler) {
  return [](void* raw, auto... fields) {
    Handler{}(*static_cast<Raw*>(raw), fields...);
    return OTF2_CALLBACK_SUCCESS;
  };
}

void subscribe_to_system(OTF2_GlobalDefReaderCallbacks* to) {
  OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(
      to, callback([](Raw& raw, auto per_second, auto first, auto length, auto unix_ns) {
        raw.ticks_per_second = per_second;
        raw.first_tick = first;
        raw.ticks = length;
        raw.unix_ns = unix_ns == OTF2_UNDEFINED_TIMESTAMP ? 0 : unix_ns;
      }));
  OTF2_GlobalDefReaderCallbacks_SetStringCallback(
      to, callback([](Raw& raw, auto ref, const char* text) { raw.strings[ref] = text; }));
  OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(
      to, callback([](Raw& raw, auto ref, auto name, auto...) { raw.attributes[ref] = name; }));
  OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(
      to, callback([](Raw& raw, auto ref, auto name, auto...) { raw.hosts[ref] = name; }));
  OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(
      to, callback([](Raw& raw, auto ref, auto, auto type, auto host, auto) {
        if (type != OTF2_LOCATION_GROUP_TYPE_ACCELERATOR) raw.processes[ref] = {host};
      }));
  OTF2_GlobalDefReaderCallbacks_SetLocationCallback(
      to, callback([](Raw& raw, auto ref, auto name, auto type, auto events, auto process) {
        if (type == OTF2_LOCATION_TYPE_CPU_THREAD) raw.threads[ref] = {name, events, process};
      }));
}

void subscribe_to_program(OTF2_GlobalDefReaderCallbacks* to) {
  OTF2_GlobalDefReaderCallbacks_SetRegionCallback(
      to, callback([](Raw& raw, auto ref, auto name, auto linkage_name, auto, auto role,
                      auto paradigm, auto, auto file, auto line, auto) {
        raw.regions[ref] = {name, linkage_name, file, role, paradigm, line};
      }));
  OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(
      to, callback([](Raw& raw, auto ref, auto name, auto, auto, auto mode, auto, auto, auto,
                      auto unit) { raw.metrics[ref] = {name, unit, mode}; }));
  OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(
      to, callback([](Raw& raw, auto ref, auto count, auto members, auto...) {
        raw.metric_classes[ref].assign(members, members + count);
      }));
}

void subscribe_to_groups(OTF2_GlobalDefReaderCallbacks* to) {
  OTF2_GlobalDefReaderCallbacks_SetGroupCallback(
      to, callback([](Raw& raw, auto ref, auto name, auto type, auto paradigm, auto flags,
                      auto count, auto members) {
        if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
          raw.worlds[paradigm].assign(members, members + count);
        } else if (type == OTF2_GROUP_TYPE_COMM_GROUP || type == OTF2_GROUP_TYPE_COMM_SELF) {
          raw.groups[ref] = {paradigm,
                             type == OTF2_GROUP_TYPE_COMM_SELF,
                             (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0,
                             {members, members + count},
                             name};
        }
      }));
  OTF2_GlobalDefReaderCallbacks_SetCommCallback(
      to, callback([](Raw& raw, auto ref, auto name, auto group, auto...) {
        raw.communicators[ref] = {name, group, OTF2_UNDEFINED_GROUP};
      }));
  OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(
      to, callback([](Raw& raw, auto ref, auto name, auto group, auto other_group, auto...) {
        raw.communicators[ref] = {name, group, other_group};
      }));
  OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(
      to, callback([](Raw& raw, auto ref, auto, auto communicator, auto) {
        raw.windows[ref] = communicator;
      }));
}

}  // namespace

RawDefinitions::RawDefinitions(OTF2_Reader* reader) {
  const std::unique_ptr<OTF2_GlobalDefReaderCallbacks,
                        decltype(&OTF2_GlobalDefReaderCallbacks_Delete)>
      callbacks(OTF2_GlobalDefReaderCallbacks_New(), OTF2_GlobalDefReaderCallbacks_Delete);
  subscribe_to_system(callbacks.get());
  subscribe_to_program(callbacks.get());
  subscribe_to_groups(callbacks.get());
  OTF2_GlobalDefReader* source = OTF2_Reader_GetGlobalDefReader(reader);
  std::uint64_t count = 0;
  check(OTF2_Reader_RegisterGlobalDefCallbacks(reader, source, callbacks.get(), this),
        "its definitions");
  check(OTF2_Reader_ReadAllGlobalDefinitions(reader, source, &count), "its definitions");
}

const std::string& RawDefinitions::text(OTF2_StringRef ref) const {
  static const std::string kNothing;
  const auto found = strings.find(ref);
  return found == strings.end() ? kNothing : found->second;
}

}  // namespace waitscope::trace
