#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "engine/wire/json_writer.h"
#include "engine/wire/shape.h"
#include "stator/clock.h"
#include "stator/item.h"

namespace stator::wire {

// Writes a struct as JSON, by its description (see engine/wire/shape.h). It changes nothing: the
// references are not const only because descriptions are shared with ShapeReader.
class ShapeWriter {
 public:
  explicit ShapeWriter(JsonWriter& json) : json_(json) {}

  void Required(std::string_view name, auto& member, const auto&... /*for_readers*/) {
    json_.Name(name);
    Write(member);
  }
  template <typename T>
  void Optional(std::string_view name, std::optional<T>& member) {
    if (member) Required(name, *member);
  }
  void TableName(std::string& member) { Required("TableName", member); }
  void ByTable(std::string_view name, auto& member) { Required(name, member); }
  void Optional(std::string_view name, auto& member) {
    if constexpr (requires { member.empty(); }) {
      if (member.empty()) return;
    }
    Required(name, member);
  }
  void NotEmpty(std::string_view name, auto& member, const auto&... /*for_readers*/) {
    Optional(name, member);
  }
  void OneOf(auto& variant, std::initializer_list<std::string_view> names,
             const auto&... /*for_readers*/) {
    std::visit([&](auto& held) { Required(names.begin()[variant.index()], held); }, variant);
  }
  void Unsupported(std::string_view /*name*/) {}

  void Write(std::string& text) { json_.String(text); }
  void Write(bool& flag) { json_.Bool(flag); }
  void Write(int64_t& number) { json_.Integer(number); }
  void Write(double& number) { json_.Double(number); }
  void Write(Item& item) { json_.Attributes(item.view()); }
  void Write(Value& value) { json_.TypedValue(value); }
  void Write(Timestamp& time) {
    const auto since_1970 = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
    json_.Double(std::chrono::duration<double>(since_1970).count());
  }
  // A transactional read's answer for one item, which is {} if there is none.
  void Write(std::optional<Item>& item) {
    json_.OpenObject();
    Optional("Item", item);
    json_.CloseObject();
  }
  template <typename T>
  void Write(std::vector<T>& list) {
    json_.OpenArray();
    for (T& element : list) Write(element);
    json_.CloseArray();
  }
  template <typename T, typename Less>
  void Write(std::map<std::string, T, Less>& map) {
    json_.OpenObject();
    for (auto& [name, value] : map) Required(name, value);
    json_.CloseObject();
  }
  template <typename T>
  void Write(T& value) {
    if constexpr (std::is_enum_v<T>) {
      static_assert(!kSpellings<T>.empty());
      for (const Spelling<T>& spelling : kSpellings<T>) {
        if (spelling.value == value) json_.String(spelling.name);
      }
    } else {
      json_.OpenObject();
      Describe(*this, value);
      json_.CloseObject();
    }
  }

 private:
  JsonWriter& json_;
};

std::string ToJson(auto value) {
  JsonWriter json;
  ShapeWriter(json).Write(value);
  return std::string(json.text());
}

}  // namespace stator::wire
