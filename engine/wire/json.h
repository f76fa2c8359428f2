#pragma once

// Parsed JSON: a thin face on simdjson's DOM.

#include <simdjson.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "stator/error.h"

namespace stator::wire {

struct JsonMember;

// One value of a document. It is valid until its JsonParser parses again.
class Json {
 public:
  enum class Kind { kNull, kBool, kInteger, kDecimal, kString, kArray, kObject };

  // The children of an array or an object, for one range-based loop. It is its own iterator.
  template <typename Child, typename Container>
  class Children {
   public:
    explicit Children(Container container) : next_(container.begin()), end_(container.end()) {}
    Children begin() const { return *this; }
    std::nullptr_t end() const { return {}; }
    Child operator*() const { return ChildAt(next_); }
    bool operator==(std::nullptr_t /*end*/) const { return next_ == end_; }
    void operator++() { ++next_; }

   private:
    typename Container::iterator next_;
    typename Container::iterator end_;
  };
  using Elements = Children<Json, simdjson::dom::array>;
  using Members = Children<JsonMember, simdjson::dom::object>;

  Json() = default;  // Of no kind. It can only be assigned to.

  Kind kind() const;
  bool is_null() const { return element_.is_null(); }
  bool is_number() const { return element_.is_number(); }

  // Each of these needs a value of the matching kind.
  bool AsBool() const { return element_.get_bool().value(); }
  int64_t AsInteger() const;  // Of any number: rounded down, and clamped.
  double AsDouble() const { return element_.get_double().value(); }  // Of any number.
  std::string_view AsString() const { return element_.get_string().value(); }
  Elements elements() const { return Elements(element_.get_array().value()); }
  Members members() const { return Members(element_.get_object().value()); }

  // Whether this is [] or {}.
  bool is_empty() const;
  // An object's member. None if it is absent or null, or if this is not an object.
  std::optional<Json> Find(std::string_view name) const;
  // The text of such a member. Empty unless it is a string.
  std::string_view TextOf(std::string_view name) const;
  // As JSON, with no white space.
  std::string ToString() const;

 private:
  friend class JsonParser;

  explicit Json(simdjson::dom::element element) : element_(element) {}
  static Json ChildAt(const simdjson::dom::array::iterator& at) { return Json(*at); }
  static JsonMember ChildAt(const simdjson::dom::object::iterator& at);

  simdjson::dom::element element_;
};

struct JsonMember {
  std::string_view name;
  Json value;
};

inline JsonMember Json::ChildAt(const simdjson::dom::object::iterator& at) {
  return {at.key(), Json(at.value())};
}

// Keeps its buffers from one document to the next. A move leaves the document where it is.
class JsonParser {
 public:
  // Fails on anything but well-formed JSON in UTF-8, nested at most 1,024 deep.
  Result<Json> Parse(std::string_view text);

 private:
  std::unique_ptr<simdjson::dom::parser> parser_ = std::make_unique<simdjson::dom::parser>();
};

}  // namespace stator::wire
