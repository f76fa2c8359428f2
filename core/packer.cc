#include "core/packer.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/blob.h"
#include "core/bytes.h"
#include "core/measure.h"
#include "core/packed.h"
#include "core/value_errors.h"

namespace stator {
namespace {

// A type and a one-byte length. Close() widens the length if it must.
constexpr size_t kShortHeaderBytes = 2;

Error EmptySetError(Type set) {
  if (set == Type::kStringSet) return errors::kEmptyStringSet();
  return set == Type::kNumberSet ? errors::kEmptyNumberSet() : errors::kEmptyBinarySet();
}

Error InBothWordings(Error older, const Error& current) {
  older.message.append(1, kBeforeCurrentWording).append(current.message);
  return older;
}

// The older validator lists the members as sent. The current one quotes them, and has sorted those
// before the first repeat.
Error DuplicateMemberError(ValueView set) {
  if (set.type() == Type::kNumberSet) {
    return InBothWordings(errors::kDuplicateNumbers(), errors::kDuplicateUnnamedMembers());
  }
  const bool binary = set.type() == Type::kBinarySet;
  std::vector<std::string> sent;
  for (const ValueView member : Elements(set)) sent.emplace_back(Payload(member));
  std::set<std::string> seen;
  auto repeat = sent.begin();
  while (seen.insert(*repeat).second) ++repeat;
  std::vector<std::string> met(seen.begin(), seen.end());
  met.insert(met.end(), repeat, sent.end());

  const auto append = [binary](std::string* out, const std::string& member) {
    *out += binary ? absl::Base64Escape(member) : member;
  };
  const errors::ErrorText& text = binary ? errors::kDuplicateBinaries : errors::kDuplicateStrings;
  return InBothWordings(
      text(absl::StrJoin(sent, ", ", append)),
      text('"' + absl::StrJoin(met, binary ? R"(",")" : R"(", ")", append) + '"'));
}

// The older validator reckons a number's exponent in 32 bits, so the largest of them wraps around.
Error NumberError(std::string_view decimal, const Error& parsed) {
  if (decimal.empty()) return InBothWordings(parsed, errors::kNotANumber(decimal));
  if (!HasExponentOf32Bits(decimal)) return InBothWordings(errors::kNotANumber(decimal), parsed);
  const bool wraps = decimal.ends_with(std::to_string(INT32_MAX)) &&
                     parsed.message == errors::kNumberOverflow().message;
  return wraps ? InBothWordings(errors::kNumberUnderflow(), parsed) : parsed;
}

bool HasNamesInOrder(ValueView map) {
  std::string_view last;
  for (const NamedValue& entry : Entries(map)) {
    if (last.data() != nullptr && CompareBytes(last, entry.name) >= 0) return false;
    last = entry.name;
  }
  return true;
}

}  // namespace

void Packer::AddName(std::string_view name) { bytes_.AppendSized(name); }

void Packer::AddScalar(Type type, std::string_view payload) {
  bytes_.AppendTagged(static_cast<char>(type), payload);
}

void Packer::Add(ValueView value) { AddScalar(value.type(), Payload(value)); }
void Packer::AddString(std::string_view text) { AddScalar(Type::kString, text); }
void Packer::AddBinary(std::string_view bytes) { AddScalar(Type::kBinary, bytes); }
void Packer::AddNumber(const Number& number) { AddScalar(Type::kNumber, number.packed()); }
void Packer::AddBool(bool flag) { Add(Value(flag)); }
void Packer::AddNull() { AddScalar(Type::kNull, ""); }
void Packer::AddInvalid(const Error& error) { AddScalar(Type::kInvalid, error.message); }

void Packer::AddNumber(std::string_view decimal) {
  const Result<Number> number = Number::Parse(decimal);
  if (number.ok()) {
    AddNumber(*number);
  } else {
    AddInvalid(NumberError(decimal, number.error()));
  }
}

Packer::Container Packer::Open(Type type) {
  const Container container{type, bytes_.size()};
  AddScalar(type, "");
  return container;
}

void Packer::Close(Container container) {
  const size_t payload = container.start + kShortHeaderBytes;
  if (container.type == Type::kMap) SortEntries(payload);
  if (IsSet(container.type)) {
    if (const Status sorted = SortMembers(container.type, payload); !sorted.ok()) {
      bytes_.Truncate(container.start);
      AddInvalid(sorted.error());
      return;
    }
  }
  std::string length;
  AppendVarint(length, bytes_.size() - payload);
  bytes_.Replace(payload - 1, 1, length);
}

Item Packer::FinishItem() {
  SortEntries(0);
  return FinishSortedItem();
}

Item Packer::FinishSortedItem() {
  Item item = Blob::Make(bytes_.view());
  bytes_.Truncate(0);
  return item;
}

Value Packer::FinishValue() {
  const char* at = bytes_.view().data();
  Value value = ReadValue(at);
  bytes_.Truncate(0);
  return value;
}

ValueView Packer::ViewFrom(Type type, size_t start) const {
  return Packed::View(type, bytes_.view().substr(start));
}

void Packer::SortEntries(size_t start) {
  if (HasNamesInOrder(ViewFrom(Type::kMap, start))) return;
  struct Entry {
    std::string_view name;
    std::string_view bytes;  // The name and the value.
  };
  absl::InlinedVector<Entry, 16> entries;
  const char* const end = bytes_.view().data() + bytes_.size();
  for (const char* at = bytes_.view().data() + start; at != end;) {
    const char* const begin = at;
    const std::string_view name = ReadNamedValue(at).name;
    entries.push_back({name, {begin, at}});
  }

  std::sort(entries.begin(), entries.end(), [](const Entry& left, const Entry& right) {
    const int order = CompareBytes(left.name, right.name);
    return order != 0 ? order < 0 : left.bytes.data() < right.bytes.data();
  });
  std::string payload;
  payload.reserve(bytes_.size() - start);
  for (size_t i = 0; i < entries.size(); ++i) {
    const bool overridden =
        i + 1 < entries.size() && SameBytes(entries[i + 1].name, entries[i].name);
    if (!overridden) payload += entries[i].bytes;
  }
  bytes_.Replace(start, bytes_.size() - start, payload);
}

Status Packer::SortMembers(Type set, size_t start) {
  std::vector<std::string_view> members;
  for (const ValueView member : Elements(ViewFrom(set, start))) {
    if (member.type() == Type::kInvalid)
      return Error{ErrorCode::kValidation, std::string(Payload(member))};
    members.push_back(Payload(member));
  }
  if (members.empty()) return EmptySetError(set);
  std::sort(members.begin(), members.end());
  if (std::adjacent_find(members.begin(), members.end()) != members.end()) {
    return DuplicateMemberError(ViewFrom(set, start));
  }
  Packer sorted;
  for (const std::string_view member : members) sorted.AddScalar(MemberType(set), member);
  bytes_.Replace(start, bytes_.size() - start, sorted.bytes_.view());
  return {};
}

}  // namespace stator
