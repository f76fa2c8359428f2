#include "tools/formats/data/json_items.h"

#include <absl/algorithm/container.h>
#include <absl/strings/numbers.h>

#include <string>
#include <vector>

#include "core/packed.h"
#include "core/try.h"
#include "engine/wire/json.h"
#include "tools/formats/data/record.h"
#include "tools/formats/json_text.h"
#include "tools/formats/text_file.h"

namespace stator::app::transfer {
namespace {

// If `object` starts {"NAME": {, gives what lies between the colon and its last bracket.
std::string_view Inside(std::string_view quoted_name, std::string_view object) {
  std::string_view rest = object;
  const bool matches = TakeMark(rest, "{") && TakeMark(rest, quoted_name) && TakeMark(rest, ":");
  if (!matches || !rest.starts_with('{') || !rest.ends_with('}')) return object;
  return TrimSpace(rest.substr(0, rest.size() - 1));
}

// It looks only at the ends, and so is fooled by an item whose first attribute is named Item.
std::string_view Unwrapped(std::string_view record) {
  return Inside(R"("Item")", Inside(R"("PutRequest")", record));
}

bool IsOneValue(std::string_view text) { return LengthOfJsonValue(text) == text.size(); }

constexpr std::string_view kBufferNote =
    R"(read Node's {"type": "Buffer", "data": [...]} as a binary)";
constexpr std::string_view kTagNote =
    "the items are plain JSON, so a value that looks typed was read as a map";
constexpr std::string_view kPlainInsideNote =
    "read plain JSON inside a typed map or list as the values that it spells";
constexpr std::string_view kDoubledNote = R"(read {"M": {"M": {...}}} as one map)";

// The bytes of a Buffer as JSON.stringify writes it. None for any other value.
std::optional<std::string> BufferIn(ValueView value) {
  if (value.type() != Type::kMap) return std::nullopt;
  const auto members = value.AsMap();
  if (members.size() != 2 || members[0].first != "data" ||
      members[0].second.type() != Type::kList || members[1].first != "type" ||
      members[1].second != Value("Buffer").view())
    return std::nullopt;
  std::string bytes;
  for (const ValueView element : Elements(members[0].second)) {
    uint32_t byte = 0;
    if (element.type() != Type::kNumber || !absl::SimpleAtoi(element.AsNumber(), &byte) ||
        byte > 255)
      return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

// The type of a plain value that is spelt {TYPE: content}. kMissing for any other.
struct Tagged {
  Type type;
  ValueView content;
};

Tagged TagOf(ValueView value) {
  if (value.type() != Type::kMap || value.AsMap().size() != 1) return {Type::kMissing, value};
  const auto [tag, content] = value.AsMap().front();
  const Type type = TypeNamed(tag);
  Type wanted = type;
  if (type == Type::kNumber || type == Type::kBinary) wanted = Type::kString;
  if (type == Type::kNull) wanted = Type::kBool;
  if (IsSet(type)) wanted = Type::kList;
  return content.type() == wanted || content.type() == type ? Tagged{type, content}
                                                            : Tagged{Type::kMissing, value};
}

// Packs a plain item again, with its Buffers as binaries and, if asked, its tags as types.
class Repacker {
 public:
  Repacker(bool reads_tags, std::string_view& note) : reads_tags_(reads_tags), note_(note) {}

  Item Repack(const Item& item) {
    AddEntries(item.view());
    return packer_.FinishItem();
  }

 private:
  void AddEntries(ValueView map) {
    for (const auto& [name, value] : Entries(map)) {
      packer_.AddName(name);
      Add(value);
    }
  }

  void Add(ValueView value) {
    if (const std::optional<std::string> bytes = BufferIn(value)) {
      note_ = kBufferNote;
      return packer_.AddBinary(*bytes);
    }
    auto [type, content] = reads_tags_ ? TagOf(value) : Tagged{Type::kMissing, value};
    if (type == Type::kMissing) {
      type = value.type();
      if (reads_tags_) note_ = kPlainInsideNote;
    } else if (const Tagged inner = TagOf(content); type == Type::kMap &&
                                                    inner.type == Type::kMap &&
                                                    TagOf(inner.content).type == Type::kMissing) {
      content = inner.content;
      note_ = kDoubledNote;
    }
    if (type != Type::kMap && type != Type::kList && !IsSet(type)) return AddScalar(type, content);

    const Packer::Container container = packer_.Open(type);
    if (type == Type::kMap) {
      AddEntries(content);
    } else {
      for (const ValueView element : Elements(content))
        type == Type::kList ? Add(element) : AddScalar(MemberType(type), element);
    }
    packer_.Close(container);
  }

  void AddScalar(Type type, ValueView content) {
    if (content.type() == type) return packer_.Add(content);
    if (content.type() == Type::kString) return AddScalarText(packer_, type, content.AsString());
    if (type == Type::kNull && content.AsBool()) return packer_.AddNull();
    packer_.AddInvalid(BadRecord("a value does not have the type of its tag"));
  }

  bool reads_tags_;
  std::string_view& note_;
  Packer packer_;
};

}  // namespace

std::optional<bool> LooksTyped(std::string_view record) {
  const std::string_view inner = Unwrapped(record);
  const std::vector<OutlinedMember> members = OutlineObject(IsOneValue(inner) ? inner : record);
  if (members.empty()) return std::nullopt;
  return absl::c_all_of(members, [](const OutlinedMember& member) { return member.is_object(); });
}

Result<Item> JsonItemReader::Read(std::string_view record) {
  note_ = {};
  if (!record.starts_with('{')) return BadRecord("an item must be a JSON object");
  if (const std::string_view key = Inside(R"("DeleteRequest")", record);
      key.size() < record.size() && IsOneValue(key)) {
    return BadRecord("this is a DeleteRequest, and an import only adds items");
  }
  const std::string_view inner = Unwrapped(record);
  Result<Item> item = ReadBare(inner);
  if (item.ok() || IsOneValue(inner)) return item;
  return ReadBare(record);
}

Result<Item> JsonItemReader::ReadBare(std::string_view object) {
  if (!is_typed_) return ReadPlain(object);
  STATOR_ASSIGN(const wire::Json json, parser_.Parse(object));
  STATOR_TRY(CheckNamesDiffer(json));
  Result<Item> item = typed_.ReadItem(json);
  if (!item.ok()) return Untyped(json, item.error());
  return item;
}

Error JsonItemReader::Untyped(wire::Json item, const Error& cause) {
  for (const wire::JsonMember& member : item.members()) {
    if (typed_.ReadValue(member.value).ok()) continue;
    return BadRecord(Quoted(member.name) + R"( must be typed JSON, such as {"N": "30"}: )" +
                     cause.message);
  }
  return cause;
}

Result<Item> JsonItemReader::ReadLoosely(std::string_view record) {
  STATOR_ASSIGN(const Item plain, ReadPlain(record));
  for (const auto& [name, value] : Entries(plain.view())) {
    if (TagOf(value).type == Type::kMissing) return BadRecord(Quoted(name) + " has no type");
  }
  note_ = kPlainInsideNote;
  return Repacker(/*reads_tags=*/true, note_).Repack(plain);
}

Result<Item> JsonItemReader::ReadPlain(std::string_view object) {
  if (!object.starts_with('{')) return BadRecord("an item must be a JSON object");
  names_differ_ = {};
  may_have_buffer_ = false;
  if (const std::optional<JsonBreak> broken = ReadJson(object, *this)) {
    packer_ = {};
    open_.clear();
    names_.clear();
    return BadRecord(broken->reason);
  }
  Item item = packer_.FinishItem();
  STATOR_TRY(names_differ_);
  return may_have_buffer_ ? Repacker(/*reads_tags=*/false, note_).Repack(item) : item;
}

// The item itself is no container to the packer.
void JsonItemReader::Open(Type type) {
  open_.push_back({open_.empty() ? Packer::Container() : packer_.Open(type), names_.size()});
}

void JsonItemReader::Close() {
  const auto [container, first_name] = open_.back();
  open_.pop_back();
  if (!open_.empty()) packer_.Close(container);
  MemberNames names(names_.begin() + static_cast<ptrdiff_t>(first_name), names_.end());
  if (names.size() == 1 && open_.size() == 1 && TypeNamed(names[0]) != Type::kMissing)
    note_ = kTagNote;
  if (names_differ_.ok()) names_differ_ = CheckNamesDiffer(names);
  names_.resize(first_name);
}

void JsonItemReader::Name(std::string_view name) {
  names_.emplace_back(name);
  packer_.AddName(name);
}

void JsonItemReader::Scalar(Type type, std::string_view text) {
  may_have_buffer_ |= text == "Buffer";
  const Type key_type = open_.size() == 1 ? rules_.TypeOf(names_.back()) : Type::kMissing;
  const bool is_converted = type == Type::kString
                                ? key_type != Type::kMissing
                                : type == Type::kNumber && key_type == Type::kString;
  AddScalarText(packer_, is_converted ? key_type : type, text);
}

}  // namespace stator::app::transfer
