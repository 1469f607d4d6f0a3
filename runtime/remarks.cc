#include "runtime/remarks.h"

#include <map>
#include <mutex>
#include <set>

#include "aggregator/profile/run_rows.h"
#include "runtime/run.h"
#include "runtime/runtime.h"
#include "support/contain.h"
#include "support/log.h"

namespace waitscope::runtime {
namespace {

struct Remarks {
  std::mutex mutex;
  std::map<std::string, profile::NoticeRow> notices;
  std::map<std::pair<std::string, std::string>, std::string> settings;
  std::set<std::string> printed;
};

Remarks& the_remarks() {
  static auto* const remarks = new Remarks;
  return *remarks;
}

template <typename Use>
void with_remarks(Use use) noexcept {
  // In a forked child, the mutex may belong to a thread that is no more.
  if (is_forked_child()) return;
  const record::ToolScope scope;
  contain("keeping a remark", [&] {
    Remarks& remarks = the_remarks();
    const std::scoped_lock lock(remarks.mutex);
    use(remarks);
  });
}

void add_notice(std::string_view code, std::string_view text, bool is_warning) noexcept {
  with_remarks([&](Remarks& remarks) {
    remarks.notices[std::string(code)] = {std::string(code), 0, std::string(text), is_warning, 1};
  });
}

}  // namespace

void notice(std::string_view code, std::string_view text) noexcept {
  add_notice(code, text, false);
}
void warning(std::string_view code, std::string_view text) noexcept {
  add_notice(code, text, true);
}

void describe(std::string_view section, std::string_view name, std::string_view value) noexcept {
  with_remarks([&](Remarks& remarks) {
    remarks.settings[{std::string(section), std::string(name)}] = value;
  });
}

void set_measured(const char* topic, bool is_measured) noexcept {
  if (is_measured) return describe("measured", topic, "yes");
  with_remarks([&](Remarks& remarks) { remarks.settings.erase({"measured", topic}); });
}

void add_remarks(profile::Tables& shared, std::uint32_t rank) {
  std::vector<profile::NoticeRow> notices;
  std::vector<profile::SettingRow> settings;
  with_remarks([&](const Remarks& remarks) {
    for (const auto& [code, row] : remarks.notices) notices.emplace_back(row).first_rank = rank;
    for (const auto& [key, value] : remarks.settings)
      settings.push_back({key.first, key.second, value, 1});
  });
  shared.add(notices);
  shared.add(settings);
}

void print_warnings(const profile::Tables& shared) {
  with_remarks([&](Remarks& remarks) {
    for (const profile::NoticeRow& row : shared.rows<profile::NoticeRow>()) {
      if (row.is_warning && remarks.printed.insert(row.code).second) log::warn("{}", row.text);
    }
  });
}

void print_own_warnings() {
  profile::Tables own;
  add_remarks(own, 0);
  print_warnings(own);
}

}  // namespace waitscope::runtime
