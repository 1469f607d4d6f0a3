#include "reports/text/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/analysis/hotspot_rows.h"
#include "reports/analysis/ordering.h"
#include "reports/text/findings.h"
#include "reports/text/sections.h"

namespace waitscope::text {
namespace {

using analysis::Analysis;
using Lines = std::vector<std::string>;

constexpr std::size_t kMostLines = 15;
constexpr std::size_t kMostClasses = 4;
constexpr int kBarWidth = 30;

struct Paint {
  bool is_on;

  std::string operator()(std::string_view code, const std::string& text) const {
    return is_on ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
  }
};

Lines paragraph(std::string_view prefix, std::string_view text, std::size_t most_lines) {
  const std::string all = wrapped(prefix, text);
  Lines lines;
  for (std::size_t begin = 0; begin < all.size();) {
    const std::size_t end = all.find('\n', begin);
    lines.push_back(clipped(all.substr(begin, end - begin), kPageWidth));
    begin = end + 1;
  }
  if (lines.size() <= most_lines) return lines;
  lines.resize(most_lines);
  if (!lines.empty()) lines.back() = clipped(lines.back() + " ...", kPageWidth);
  return lines;
}

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

// Compute and the largest losses.
Lines time_lines(const Analysis& analysis, Paint paint) {
  constexpr std::array kColours = {"38;5;32",  "38;5;166", "38;5;214", "38;5;245",
                                   "38;5;175", "38;5;141", "38;5;178", "38;5;36"};
  std::vector classes(analysis::kTimeClasses.begin(), analysis::kTimeClasses.end());
  std::ranges::stable_sort(classes.begin() + 1, classes.end(), std::greater<>(),
                           [&](const auto& name) { return analysis.time[name.time_class]; });
  Lines lines;
  for (const auto& [time_class, key, label] : classes) {
    const double share = analysis::ratio(analysis.time[time_class], analysis.time.total_s());
    if (!lines.empty() && (share < 0.01 || lines.size() == kMostClasses)) break;
    std::string line = fmt::format("  {:<17}{:>7}{:>9}", label, percent_text(share),
                                   duration_text(analysis.time[time_class]));
    if (paint.is_on) {
      std::string bar;
      for (int i = 0; i < std::lround(share * kBarWidth); ++i) bar += "\xe2\x96\x88";
      line += "  " + paint(kColours[static_cast<std::size_t>(time_class)], bar);
    }
    lines.push_back(line);
  }
  return lines;
}

Lines hotspot_lines(const Analysis& analysis, std::size_t most_lines) {
  constexpr double kLeastTimeS = 0.02;  // A few samples.
  constexpr std::size_t kMostItems = 4;
  const analysis::Hotspots& hotspots = analysis.hotspots;
  const std::string prefix = "  Most compute: ";
  std::string list;
  std::size_t items = 0;
  for (const analysis::Hotspot& row : hotspot_rows(hotspots)) {
    const double share = analysis::ratio(row.self_s, hotspots.compute_s);
    if (share < 0.03 || row.self_s < kLeastTimeS || items == kMostItems) break;
    const bool is_function = row.function != analysis::kNone;
    const std::string longer =
        fmt::format("{}{}{} {:.0f}%", list, items++ == 0 ? "" : ", ",
                    is_function ? clipped(analysis.code.function_name(row.function), kNameWidth)
                                : "off the processor",
                    100 * share);
    if (paragraph(prefix, longer, kMostLines).size() > most_lines) break;
    list = longer;
  }
  return list.empty() ? Lines{} : paragraph(prefix, list, most_lines);
}

Lines critical_path_lines(const Analysis& analysis) {
  if (!analysis.trace) return {};
  const analysis::CriticalPath& path = analysis.trace->critical_path;
  std::string line = "  Waits are exact.";
  const char* separator = " Critical path: ";
  // There is no room for the places that tell calls of one name apart.
  std::map<std::string, double> by_name;
  for (const analysis::CriticalPart& part : path.parts) by_name[part.name] += part.time_s;
  std::vector<std::pair<std::string, double>> parts(by_name.begin(), by_name.end());
  analysis::sort_largest_first(parts, [](const auto& part) { return part.second; });
  for (const auto& [name, time_s] : parts) {
    const double share = analysis::ratio(time_s, path.length_s);
    const std::string item =
        fmt::format("{}{} {:.0f}%", separator, clipped(name, kNameWidth), 100 * share);
    if (share < 0.03 || line.size() + item.size() > kPageWidth) break;
    line += item;
    separator = ", ";
  }
  return {line};
}

// Most MPIs have no MPI_T variables, which is not worth saying after every run, and the notice on
// the score says already that OpenMP was not measured.
bool is_routine(const analysis::Notice& notice) {
  return notice.code == "mpi_t" || notice.code == "openmp-not-measured";
}

// Each notice that fits, whole or else by its first sentence. The report has them all.
Lines notice_lines(const Analysis& analysis, std::size_t room) {
  constexpr std::size_t kMostLinesEach = 2;
  Lines lines;
  for (const analysis::Notice& notice : analysis.run.notices) {
    if (notice.is_warning || is_routine(notice)) continue;
    const std::size_t most_lines = std::min(kMostLinesEach, room - lines.size());
    Lines note = paragraph("  Note: ", notice.text, kMostLines);
    const std::size_t stop = notice.text.find(". ");
    if (note.size() > most_lines && stop != std::string::npos && notice.code != "partial") {
      note = paragraph("  Note: ", notice.text.substr(0, stop + 1), kMostLines);
    }
    if (note.size() > most_lines && lines.empty())
      note = paragraph("  Note: ", notice.text, most_lines);
    if (note.size() <= most_lines) append(lines, note);
  }
  return lines;
}

Lines finding_lines(const Analysis& analysis, std::size_t room) {
  const analysis::Diagnosis& diagnosis = analysis.diagnosis;
  if (diagnosis.findings.empty() && !diagnosis.noise.empty())
    return paragraph("  ", diagnosis.noise, 2);
  Lines lines;
  for (std::size_t i = 0; i < diagnosis.findings.size() && lines.size() + 2 <= room; ++i) {
    append(lines, paragraph(fmt::format("  {}. ", i + 1),
                            finding_headline(analysis, diagnosis.findings[i]),
                            std::min<std::size_t>(4, room - lines.size())));
  }
  return lines;
}

}  // namespace

std::string summary(const Analysis& analysis, const std::string& last_line, bool is_terminal) {
  const Paint paint{is_terminal};
  const std::optional<int> score = analysis.efficiency.score();
  const char* colour = score >= 90 ? "1;32" : score >= 60 ? "1;33" : "1;31";
  Lines lines = {
      fmt::format("{} {} for {} ({})", paint("1", "Waitscope:"),
                  paint(colour, score ? fmt::format("score {} of 100", *score) : "no score"),
                  clipped(analysis.run.program, 32), size_text(analysis.run))};
  Lines rest = score ? time_lines(analysis, paint) : Lines{};
  const bool has_findings = !analysis.diagnosis.findings.empty();
  append(rest, hotspot_lines(analysis, has_findings ? 1 : 2));
  append(rest, critical_path_lines(analysis));
  append(rest, notice_lines(analysis, has_findings ? 2 : 4));
  if (!last_line.empty()) rest.push_back("  " + last_line);
  append(lines, finding_lines(analysis, kMostLines - lines.size() - rest.size()));
  append(lines, rest);
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace waitscope::text
