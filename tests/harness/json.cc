#include "tests/harness/json.h"

#include <nlohmann/json.hpp>

#include "tests/harness/shell.h"

namespace waitscope::test {

Json Json::parse(const std::string& text) {
  return Json(std::make_shared<const nlohmann::json>(nlohmann::json::parse(text)));
}

Json Json::operator[](const std::string& key) const { return Json({value_, &value_->at(key)}); }
Json Json::operator[](int index) const { return Json({value_, &value_->at(index)}); }
bool Json::has(const std::string& key) const { return value_->contains(key); }
bool Json::is_null() const { return value_->is_null(); }
bool Json::boolean() const { return value_->get<bool>(); }
double Json::number() const { return value_->get<double>(); }
std::int64_t Json::integer() const { return value_->get<std::int64_t>(); }
std::string Json::text() const { return value_->get<std::string>(); }
std::size_t Json::size() const { return value_->size(); }
std::string Json::dump() const { return value_->dump(); }

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  for (const nlohmann::json& item : *value_) items.push_back(Json({value_, &item}));
  return items;
}

Json Json::filtered(const std::string& key, const nlohmann::json& value) const {
  auto matches = std::make_shared<nlohmann::json>(nlohmann::json::array());
  for (const nlohmann::json& item : *value_) {
    if (item.at(key) == value) matches->push_back(item);
  }
  return Json(matches);
}

Json Json::where(const std::string& key, const std::string& value) const {
  return filtered(key, value);
}
Json Json::where(const std::string& key, std::int64_t value) const { return filtered(key, value); }

double Json::sum(const std::string& key) const {
  double total = 0;
  for (const Json& item : items()) total += item[key].number();
  return total;
}

Json Json::only() const {
  if (size() != 1) throw std::runtime_error("expected one item in " + dump());
  return (*this)[0];
}

Json export_json(const std::string& directory) {
  return Json::parse(
      shell_or_throw("waitscope export --format json " + test::quoted(directory)).out);
}

}  // namespace waitscope::test
