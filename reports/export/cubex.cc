#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <stdexcept>

#include "reports/analysis/quantities.h"
#include "reports/export/formats.h"
#include "reports/export/path_place.h"
#include "reports/export/xml.h"

namespace waitscope::exports {
namespace {

using namespace analysis;

constexpr std::size_t kMostValues = 1 << 25;

struct Metric {
  const char* name;
  const char* label;
  std::string_view unit;
  std::uint64_t (*bits)(const PathCell&);  // Those of a double, for seconds.
};

using Bits = std::uint64_t;

constexpr std::array<Metric, 6> kMetrics = {{
    {"visits", "Visits", "occ", [](const PathCell& cell) { return cell.visits; }},
    {"time", "Time", "sec", [](const PathCell& cell) { return std::bit_cast<Bits>(cell.self_s); }},
    {"wait_time", "Waiting", "sec",
     [](const PathCell& cell) { return std::bit_cast<Bits>(cell.wait_s); }},
    {"bytes_sent", "Bytes sent or written", "bytes",
     [](const PathCell& cell) { return cell.bytes_sent; }},
    {"bytes_received", "Bytes received or read", "bytes",
     [](const PathCell& cell) { return cell.bytes_received; }},
    // scorep-score passes over time that has neither visits nor hits.
    {"hits", "Paths with time but no counted visit", "occ",
     [](const PathCell& cell) -> Bits { return cell.visits == 0 && cell.self_s > 0 ? 1 : 0; }},
}};

void add_to_tar(std::string& tar, const std::string& name, std::string_view bytes) {
  constexpr std::size_t kBlock = 512;
  constexpr std::size_t kChecksumAt = 148;
  std::string header(kBlock, '\0');
  const auto put = [&](std::size_t offset, const std::string& text) {
    header.replace(offset, text.size(), text);
  };
  put(0, name);
  put(100, "0000644");
  put(108, "0000000");
  put(116, "0000000");
  put(124, fmt::format("{:011o}", bytes.size()));
  put(136, "00000000000");
  put(kChecksumAt, "        0");
  put(257, "ustar");
  put(263, "00");
  unsigned checksum = 0;
  for (const char byte : header) checksum += static_cast<unsigned char>(byte);
  put(kChecksumAt, fmt::format("{:06o}", checksum) + '\0');
  tar.append(header).append(bytes).append(-bytes.size() % kBlock, '\0');
}

template <typename Number>
void append_number(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

const char* paradigm_of(const Analysis& analysis, const Path& path) {
  constexpr std::array kByType = {"mpi", "openmp", "io", "pthread", "user", "user"};
  if (path.time_class == TimeClass::kOmpOverhead) return "openmp";
  return path.region == kNone
             ? "user"
             : kByType[static_cast<std::size_t>(analysis.regions[path.region].type)];
}

// Also gives each path's row: its position in preorder.
std::string program_xml(const Analysis& analysis, std::vector<Index>& rows) {
  std::vector<std::vector<Index>> children(analysis.paths.size());
  for (Index i = analysis.paths.size(); i-- > 1;) children[analysis.paths[i].parent].push_back(i);
  std::map<std::string, std::size_t> region_ids;
  std::string regions, nodes;
  Index row = 0;
  for (std::vector<Index> pending = {0}; !pending.empty();) {
    const Index index = pending.back();
    pending.pop_back();
    if (index == kNone) {
      nodes += "</cnode>\n";
      continue;
    }
    const Path& path = analysis.paths[index];
    const Place place = place_of(analysis, path);
    const auto [region, is_new] = region_ids.try_emplace(
        fmt::format(
            "mod=\"{0}\" begin=\"{1}\" "
            "end=\"{1}\">\n<name>{2}</name>\n<mangled_name>{2}</mangled_name>\n"
            "<paradigm>{3}</paradigm>\n<role>function</role>\n<url></url>\n<descr></descr>\n",
            xml_text(analysis.code.file_name(place.file)),
            place.line > 0 ? std::int64_t{place.line} : -1, xml_text(analysis.name_of(path)),
            paradigm_of(analysis, path)),
        region_ids.size());
    if (is_new)
      regions += fmt::format("<region id=\"{}\" {}</region>\n", region->second, region->first);
    nodes += fmt::format("<cnode id=\"{}\" calleeId=\"{}\">\n", row, region->second);
    rows[index] = row++;
    pending.push_back(kNone);
    pending.insert(pending.end(), children[index].begin(), children[index].end());
  }
  return "<program>\n" + regions + nodes + "</program>\n";
}

std::string group_xml(const RankGroup& group, std::size_t id, std::size_t rank,
                      std::vector<const Lane*>& lanes) {
  std::string xml = fmt::format(
      "<locationgroup Id=\"{}\">\n<name>{}</name>\n<rank>{}</rank>\n<type>process</type>\n", id,
      ranks_text(group.ranks), rank);
  for (std::size_t i = 0; i < group.lanes.size(); ++i) {
    xml += fmt::format(
        "<location Id=\"{}\">\n<name>thread {}</name>\n"
        "<rank>{}</rank>\n<type>thread</type>\n</location>\n",
        lanes.size(), group.lanes[i].thread, i);
    lanes.push_back(&group.lanes[i]);
  }
  return xml + "</locationgroup>\n";
}

std::string host_of(const Analysis& analysis, const RankGroup& group) {
  const auto host = [&](std::uint32_t rank) {
    return std::ranges::lower_bound(analysis.ranks, rank, {}, &Rank::rank)->host;
  };
  const Index first = host(group.ranks.front());
  return std::ranges::all_of(group.ranks, [&](std::uint32_t rank) { return host(rank) == first; })
             ? analysis.run.hosts[first]
             : "several hosts";
}

// Also gives the lanes in the order of their locations.
std::string system_xml(const Analysis& analysis, std::vector<const Lane*>& lanes) {
  std::map<std::string, std::vector<std::size_t>> groups_by_host;
  for (std::size_t i = 0; i < analysis.groups.size(); ++i)
    groups_by_host[host_of(analysis, analysis.groups[i])].push_back(i);
  std::size_t nodes = 0, processes = 0;
  const auto begin_node = [&](const std::string& name, const char* kind) {
    return fmt::format("<systemtreenode Id=\"{}\">\n<name>{}</name>\n<class>{}</class>\n", nodes++,
                       xml_text(name), kind);
  };
  std::string xml = "<system>\n" + begin_node("job", "machine");
  for (const auto& [host, groups] : groups_by_host) {
    xml += begin_node(host, "node");
    for (const std::size_t i : groups) xml += group_xml(analysis.groups[i], processes++, i, lanes);
    xml += "</systemtreenode>\n";
  }
  return xml + "</systemtreenode>\n<topologies>\n</topologies>\n</system>\n";
}

std::string anchor_xml(const Analysis& analysis, std::vector<Index>& rows,
                       std::vector<const Lane*>& lanes) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<cube version=\"4.4\">\n"
      "<attr key=\"Creator\" value=\"Waitscope "
      "{}\"/>\n<doc>\n<mirrors>\n</mirrors>\n</doc>\n<metrics>\n",
      xml_text(analysis.run.tool_version));
  for (std::size_t i = 0; i < kMetrics.size(); ++i) {
    const Metric& metric = kMetrics[i];
    xml += fmt::format(
        "<metric id=\"{}\" "
        "type=\"EXCLUSIVE\">\n<disp_name>{}</disp_name>\n<uniq_name>{}</uniq_name>\n"
        "<dtype>{}</dtype>\n<uom>{}</uom>\n<url></url>\n<descr></descr>\n</metric>\n",
        i, metric.label, metric.name, metric.unit == "sec" ? "DOUBLE" : "UINT64", metric.unit);
  }
  return xml + "</metrics>\n" + program_xml(analysis, rows) + system_xml(analysis, lanes) +
         "</cube>\n";
}

void add_metric(std::string& tar, std::size_t id, const std::vector<const Lane*>& lanes,
                const std::vector<Index>& rows) {
  const Metric& metric = kMetrics[id];
  std::map<Index, std::vector<std::uint64_t>> values;
  for (std::size_t location = 0; location < lanes.size(); ++location) {
    for (const PathCell& cell : lanes[location]->paths) {
      const std::uint64_t bits = metric.bits(cell);
      if (bits != 0)
        values.try_emplace(rows[cell.path], lanes.size()).first->second[location] = bits;
    }
    if (values.size() * lanes.size() > kMostValues) {
      throw std::length_error(
          "the run is too large for a cubex file: its call paths times its threads are over 33 "
          "million");
    }
  }
  if (values.empty()) return;
  std::string index = "CUBEX.INDEX";
  append_number<std::int32_t>(index, 1);  // The byte order.
  append_number<std::int16_t>(index, 0);  // The version.
  append_number<std::int8_t>(index, 1);   // Sparse.
  append_number<std::int32_t>(index, values.size());
  std::string data = "CUBEX.DATA";
  for (const auto& [row, by_location] : values) {
    append_number<std::int32_t>(index, row);
    for (const std::uint64_t bits : by_location) append_number(data, bits);
  }
  add_to_tar(tar, fmt::format("{}.data", id), data);
  add_to_tar(tar, fmt::format("{}.index", id), index);
}

}  // namespace

std::string cubex(const Analysis& analysis) {
  std::vector<const Lane*> lanes;
  std::vector<Index> rows(analysis.paths.size());
  std::string tar;
  add_to_tar(tar, "anchor.xml", anchor_xml(analysis, rows, lanes));
  for (std::size_t id = 0; id < kMetrics.size(); ++id) add_metric(tar, id, lanes, rows);
  return tar.append(1024, '\0');
}

}  // namespace waitscope::exports
