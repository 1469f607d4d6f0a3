#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace waitscope::test {

// A read-only view of JSON that keeps nlohmann's slow header out of every test. A missing key or
// a value of another type throws.
class Json {
 public:
  static Json parse(const std::string& text);

  Json operator[](const std::string& key) const;
  Json operator[](int index) const;
  bool has(const std::string& key) const;
  bool is_null() const;
  bool boolean() const;
  double number() const;
  std::int64_t integer() const;
  std::string text() const;
  std::vector<Json> items() const;
  std::size_t size() const;
  std::string dump() const;

  // On an array of objects.
  Json where(const std::string& key, const std::string& value) const;
  Json where(const std::string& key, std::int64_t value) const;
  double sum(const std::string& key) const;
  Json only() const;

 private:
  explicit Json(std::shared_ptr<const nlohmann::json> value) : value_(std::move(value)) {}
  Json filtered(const std::string& key, const nlohmann::json& value) const;

  std::shared_ptr<const nlohmann::json> value_;
};

// What `waitscope export --format json` prints for a run directory.
Json export_json(const std::string& directory);

}  // namespace waitscope::test
