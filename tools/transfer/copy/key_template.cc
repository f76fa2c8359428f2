#include "tools/transfer/copy/key_template.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <zlib.h>

#include <algorithm>
#include <set>

#include "core/packed.h"
#include "core/try.h"
#include "tools/formats/text_file.h"

namespace stator::app::copy {
namespace {

constexpr uint32_t kMostDigits = 38;
constexpr uint32_t kMostShards = 1'000'000;

std::string Trimmed(std::string_view text) { return std::string(TrimSpace(text)); }

// 0 unless it is a number from 1 to `most`.
uint32_t NumberUpTo(uint32_t most, std::string_view text) {
  uint32_t number = 0;
  return absl::SimpleAtoi(std::string(text), &number) && number <= most ? number : 0;
}

bool IsAllDigits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), absl::ascii_isdigit);
}

}  // namespace

ValueView Fields::operator[](const std::string& name) const {
  const auto part = parts.find(name);
  return part != parts.end() ? part->second.view() : item[name];
}

std::optional<std::string> AsKeyText(ValueView value) {
  if (value.type() == Type::kString) return std::string(value.AsString());
  if (value.type() == Type::kNumber) return value.AsNumber();
  if (value.type() == Type::kBool) return value.AsBool() ? "true" : "false";
  return std::nullopt;
}

Result<KeyTemplate::Field> KeyTemplate::ParseField(std::string_view inside) {
  constexpr std::string_view kHash = "crc32(";
  const std::string text = Trimmed(inside);
  const std::string quoted = "`{" + text + "}`";
  Field field{.name = text};
  if (text.find_first_of("(%") != std::string::npos) {
    const size_t close = text.rfind(')');
    const std::string rest = close == std::string::npos ? "" : Trimmed(text.substr(close + 1));
    if (text.starts_with(kHash) && rest.starts_with('%')) {
      field = {.name = Trimmed(text.substr(kHash.size(), close - kHash.size())),
               .shards = NumberUpTo(kMostShards, rest.substr(1))};
    }
    if (field.shards == 0) {
      return Error{.message = quoted + " is not a shard. Write one such as `{crc32(id) % 16}`"};
    }
  } else if (const size_t colon = text.rfind(':');
             colon != std::string::npos && IsAllDigits(text.substr(colon + 1))) {
    field = {.name = Trimmed(text.substr(0, colon)),
             .width = NumberUpTo(kMostDigits, text.substr(colon + 1))};
    if (field.width == 0) return Error{.message = quoted + " needs a width from 1 to 38"};
  }
  if (field.name.empty()) return Error{.message = quoted + " needs an attribute's name"};
  return field;
}

Result<KeyTemplate> KeyTemplate::Parse(std::string_view text) {
  KeyTemplate parsed;
  for (size_t at = 0; at < text.size(); ++at) {
    std::string& literal =
        parsed.fields_.empty() ? parsed.prefix_ : parsed.fields_.back().text_after;
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      literal += text[at++];
    } else if (rest[0] == '}') {
      return Error{.message = "a `}` closes nothing. Remove it, or write `}}` for a brace"};
    } else if (rest[0] == '{') {
      const size_t end = rest.find_first_of("{}", 1);
      if (end == std::string_view::npos || rest[end] == '{') {
        return Error{.message = "a `{` is not closed. Add a `}`, or write `{{` for a brace"};
      }
      STATOR_ASSIGN(Field field, ParseField(rest.substr(1, end - 1)));
      parsed.fields_.push_back(std::move(field));
      at += end;
    } else {
      literal += rest[0];
    }
  }
  return parsed;
}

Result<KeyTemplate> KeyTemplate::ParsePattern(std::string_view text) {
  STATOR_ASSIGN(KeyTemplate pattern, Parse(text));
  std::set<std::string> names;
  for (const Field& field : pattern.fields_) {
    const std::string quoted = "`{" + field.name + "}`";
    if (field.width != 0 || field.shards != 0) {
      return Error{.message = "a pattern can neither pad nor shard. Write just " + quoted};
    }
    if (field.text_after.empty() && &field != &pattern.fields_.back()) {
      return Error{.message = "nothing shows where " + quoted + " ends. Put a separator after it"};
    }
    if (!names.insert(field.name).second) {
      return Error{.message = quoted + " comes twice. Rename one"};
    }
  }
  return pattern;
}

Result<std::string> KeyTemplate::Spell(const Field& field, ValueView value) {
  const bool hashes_bytes = field.shards != 0 && value.type() == Type::kBinary;
  std::optional<std::string> text = hashes_bytes ? std::string(value.AsBinary()) : AsKeyText(value);
  if (!text) {
    if (!value.exists()) return Error{.message = "has no `" + field.name + "`"};
    return Error{.message = "has a `" + field.name + "` of type " +
                            std::string(TypeName(value.type())) + ", which is not text"};
  }
  if (field.shards != 0) {
    return std::to_string(crc32_z(0, reinterpret_cast<const Bytef*>(text->data()), text->size()) %
                          field.shards);
  }
  if (field.width == 0) return std::move(*text);
  if (!IsAllDigits(*text) || text->size() > field.width) {
    return Error{.message = "has a `" + field.name + "` that is not a whole number of up to " +
                            std::to_string(field.width) + " digits"};
  }
  return std::string(field.width - text->size(), '0') + *text;
}

Result<Value> KeyTemplate::Fill(const Fields& fields) const {
  if (prefix_.empty() && fields_.size() == 1) {
    const Field& only = fields_.front();
    const bool is_plain = only.width == 0 && only.shards == 0 && only.text_after.empty();
    if (is_plain && fields[only.name].exists()) return Value(fields[only.name]);
  }
  std::string text = prefix_;
  for (const Field& field : fields_) {
    STATOR_ASSIGN(const std::string spelt, Spell(field, fields[field.name]));
    text.append(spelt).append(field.text_after);
  }
  return Value(std::move(text));
}

std::vector<std::string> KeyTemplate::FieldNames() const {
  std::vector<std::string> names;
  names.reserve(fields_.size());
  for (const Field& field : fields_) names.push_back(field.name);
  return names;
}

bool KeyTemplate::Match(std::string_view text, std::map<std::string, Value>& parts) const {
  if (!text.starts_with(prefix_)) return false;
  text.remove_prefix(prefix_.size());
  for (const Field& field : fields_) {
    size_t end = text.find(field.text_after, 1);
    if (&field == &fields_.back()) {
      const bool fits = text.size() > field.text_after.size() && text.ends_with(field.text_after);
      end = fits ? text.size() - field.text_after.size() : std::string_view::npos;
    }
    if (end == std::string_view::npos) return false;
    parts[field.name] = text.substr(0, end);
    text.remove_prefix(end + field.text_after.size());
  }
  return text.empty();
}

}  // namespace stator::app::copy
