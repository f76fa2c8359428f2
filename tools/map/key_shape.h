#pragma once

// A key's shape is the key without its values. Each part is a separator, a label and a value, and
// may lack any of the three:
//
//   ORG#7#user_12#2026-01-31       |    ORG    | #  {id} | #  user_ {id} | #  {date} |
//
// Digits give a value away. Letters do not: "alice" is taken for a label, as "PROFILE" is, until
// other keys show it to be a value (see labels.cc).

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/packed.h"
#include "stator/value.h"

namespace stator::app::map {

// What stands in a part of a key that changes from item to item.
enum class ValueKind : uint8_t {
  kNone,
  kId,  // Digits, with letters or without.
  kUuid,
  kDate,
  kTimestamp,
  kEmail,
  kName,  // Words.
  kCode,  // Words in capitals.
  kText,  // Anything, separators too.
  // These two are whole keys that are not strings.
  kNumber,
  kBinary,
};

// The narrowest kind that covers both.
ValueKind Join(ValueKind left, ValueKind right);

struct KeyPart {
  std::string separator{};
  std::string label{};
  ValueKind value{};
  // The attribute that repeats this part in each item, if there is one.
  std::string echo{};

  bool is_word() const { return value == ValueKind::kNone && !label.empty(); }
};

// Empty for an item that does not have the key.
using KeyShape = std::vector<KeyPart>;

// `sources` are the item's strings that a part of the key might repeat. This replaces `shape`, and
// uses its memory again.
void FindShape(NamedValue key, const std::vector<NamedValue>& sources, KeyShape& shape);

// "ORG#{id}#{status}". A value is named for the attribute that echoes it, or else for its kind.
std::string PatternOf(const KeyShape& shape);

// Appends bytes that are the same for two parts just if their separators and labels are, and both
// have a value or neither has.
void AppendSkeleton(const KeyPart& part, std::string& bytes);
std::string SkeletonOf(const KeyShape& shape);

}  // namespace stator::app::map
