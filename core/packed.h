#pragma once

// Reading packed values. Every value has the same three parts:
//
//   | type | length (varint) | payload |
//
//   string, binary   the bytes
//   number           see core/number.h
//   bool             one byte, 0 or 1
//   null             nothing
//   list             its elements, one after another
//   set              its members, in byte order
//   map, item        | name length (varint) | name | value |, in name order
//
// A reader can step over any value without looking inside it. And since sets and maps are sorted
// and numbers have one form, two values are equal exactly when their bytes are.

#include <cstddef>
#include <iterator>
#include <string_view>

#include "core/varint.h"
#include "stator/value.h"

namespace stator {

// The engine's way into a ValueView.
struct Packed {
  static ValueView View(Type type, std::string_view payload) { return {type, payload}; }
  static std::string_view Payload(ValueView value) { return value.payload_; }
};

// For a string, a number or a binary, the order of payloads is DynamoDB's order of values.
inline std::string_view Payload(ValueView value) { return Packed::Payload(value); }

constexpr bool IsSet(Type type) {
  return type == Type::kStringSet || type == Type::kNumberSet || type == Type::kBinarySet;
}

// The type of a set's members.
constexpr Type MemberType(Type set) {
  if (set == Type::kStringSet) return Type::kString;
  return set == Type::kNumberSet ? Type::kNumber : Type::kBinary;
}

// DynamoDB's name for a type: "S", "BOOL", "NS".
std::string_view TypeName(Type type);

struct NamedValue {
  std::string_view name;
  ValueView value;
};

// Each of these reads one thing at `at` and moves `at` past it.

[[gnu::always_inline]] inline std::string_view ReadSized(const char*& at) {
  const size_t size = ReadVarint(at);
  const std::string_view bytes(at, size);
  at += size;
  return bytes;
}

[[gnu::always_inline]] inline ValueView ReadValue(const char*& at) {
  const auto type = static_cast<Type>(*at++);
  return Packed::View(type, ReadSized(at));
}

[[gnu::always_inline]] inline NamedValue ReadNamedValue(const char*& at) {
  return {ReadSized(at), ReadValue(at)};
}

// The things in a container's payload, for a range-based loop.
template <typename T, T (*Read)(const char*&)>
class PackedSequence {
 public:
  class Iterator {
   public:
    [[gnu::always_inline]] explicit Iterator(std::string_view payload)
        : next_(payload.data()), end_(payload.data() + payload.size()) {
      ++*this;
    }
    const T& operator*() const { return current_; }
    [[gnu::always_inline]] Iterator& operator++() {
      done_ = next_ == end_;
      if (!done_) current_ = Read(next_);
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return done_; }

   private:
    const char* next_;
    const char* end_;
    T current_;
    bool done_ = false;
  };

  explicit PackedSequence(ValueView container) : payload_(Payload(container)) {}
  [[gnu::always_inline]] Iterator begin() const { return Iterator(payload_); }
  std::default_sentinel_t end() const { return {}; }

 private:
  std::string_view payload_;
};

// for (ValueView element : Elements(list_or_set))
using Elements = PackedSequence<ValueView, ReadValue>;
// for (const auto& [name, value] : Entries(map))
using Entries = PackedSequence<NamedValue, ReadNamedValue>;

}  // namespace stator
