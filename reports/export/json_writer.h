#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace waitscope::exports {

// Appends JSON to a string, so that a large job needs no tree in memory. An empty optional and a
// number that is not finite are null. Texts must be valid UTF-8.
class JsonWriter {
 public:
  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  void value(double number);
  void value(float number);
  void value(bool truth) { literal(truth ? "true" : "false"); }
  void value(std::nullopt_t) { literal("null"); }
  void value(std::integral auto number) { literal(std::to_string(number)); }
  template <typename Value>
  void value(const std::optional<Value>& maybe) {
    maybe ? value(*maybe) : value(std::nullopt);
  }

  JsonWriter& key(std::string_view name);

  template <typename Value>
  void field(std::string_view name, const Value& content) {
    key(name).value(content);
  }
  // Null if the text is empty.
  void text_field(std::string_view name, std::string_view text);

  void object(auto write_fields) {
    open('{');
    write_fields();
    close('}');
  }

  void array(auto write_items) {
    open('[');
    write_items();
    close(']');
  }

  void values(const auto& items) {
    array([&] {
      for (const auto& item : items) value(item);
    });
  }

  // An array with an object for each item.
  void objects(const auto& items, auto write_fields) {
    array([&] {
      for (const auto& item : items) object([&] { write_fields(item); });
    });
  }

  // These two write null for what was not measured.
  void object_if(bool is_measured, std::string_view name, auto write_fields) {
    is_measured ? key(name).object(write_fields) : field(name, std::nullopt);
  }
  void objects_if(bool is_measured, std::string_view name, const auto& items, auto write_fields) {
    is_measured ? key(name).objects(items, write_fields) : field(name, std::nullopt);
  }

  std::string take() { return std::move(text_); }

 private:
  void literal(std::string_view text);
  void open(char bracket);
  void close(char bracket);
  void separate();

  std::string text_;
  int depth_ = 0;
  bool is_first_ = true;
  bool follows_key_ = false;
};

}  // namespace waitscope::exports
