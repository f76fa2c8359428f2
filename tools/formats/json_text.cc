#include "tools/formats/json_text.h"

#include <absl/strings/ascii.h>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "core/utf8.h"

namespace stator::app {
namespace {

constexpr size_t kUnfinished = std::string_view::npos;

constexpr auto kStopsString = [] {
  std::array<bool, 256> stops{};
  stops['"'] = stops['\\'] = stops['\n'] = true;
  return stops;
}();

// The place of the quote or the line end that stops a string, or past the text.
size_t EndOfJsonString(std::string_view text, size_t at) {
  for (;; at += 2) {
    while (at < text.size() && !kStopsString[static_cast<uint8_t>(text[at])]) ++at;
    if (at >= text.size() || text[at] != '\\') return at;
  }
}

std::string_view TakeJsonValue(std::string_view& text) {
  const std::string_view value = text.substr(0, LengthOfJsonValue(text));
  TakeMark(text, value);
  return value;
}

// Boost.JSON's handler, under the names that it wants. Of our parsers, only this one tells where a
// text breaks and how a number was written. Text with escapes comes in parts.
// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
class BoostHandler {
 public:
  using Text = boost::json::string_view;
  using Code = boost::system::error_code;
  static constexpr size_t max_object_size = std::numeric_limits<size_t>::max();
  static constexpr size_t max_array_size = max_object_size;
  static constexpr size_t max_key_size = max_object_size;
  static constexpr size_t max_string_size = max_object_size;

  explicit BoostHandler(JsonListener& listener) : listener_(listener) {}

  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }
  bool on_object_begin(Code&) { return listener_.Open(Type::kMap), true; }
  bool on_array_begin(Code&) { return listener_.Open(Type::kList), true; }
  bool on_object_end(size_t, Code&) { return listener_.Close(), true; }
  bool on_array_end(size_t, Code&) { return listener_.Close(), true; }
  bool on_key_part(Text part, size_t, Code&) { return Hold(part); }
  bool on_string_part(Text part, size_t, Code&) { return Hold(part); }
  bool on_number_part(Text part, Code&) { return Hold(part); }
  bool on_key(Text last, size_t, Code&) { return Tell(Type::kMissing, last); }
  bool on_string(Text last, size_t, Code&) { return Tell(Type::kString, last); }
  bool on_int64(int64_t, Text last, Code&) { return Tell(Type::kNumber, last); }
  bool on_uint64(uint64_t, Text last, Code&) { return Tell(Type::kNumber, last); }
  bool on_double(double, Text last, Code&) { return Tell(Type::kNumber, last); }
  bool on_bool(bool flag, Code&) { return Tell(Type::kBool, flag ? "true" : "false"); }
  bool on_null(Code&) { return Tell(Type::kNull, "null"); }

 private:
  bool Hold(std::string_view part) { return held_.append(part), true; }

  // A name has no type.
  bool Tell(Type type, std::string_view text) {
    if (!held_.empty()) text = held_.append(text);
    type == Type::kMissing ? listener_.Name(text) : listener_.Scalar(type, text);
    held_.clear();
    return true;
  }

  JsonListener& listener_;
  std::string held_;
};
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

}  // namespace

size_t LengthOfJsonValue(std::string_view text) {
  const bool is_enclosed = text.starts_with('{') || text.starts_with('[') || text.starts_with('"');
  if (!is_enclosed) return text.find_first_of(",]} \t\r\n");
  size_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (next == '"') {
      at = EndOfJsonString(text, at + 1);
      if (at >= text.size()) break;
      if (text[at] == '\n') return at;
    } else if (next == '{' || next == '[') {
      ++depth;
    } else if (next == '}' || next == ']') {
      --depth;
    }
    if (depth == 0) return at + 1;
  }
  return kUnfinished;
}

std::vector<OutlinedMember> OutlineObject(std::string_view text) {
  std::vector<OutlinedMember> members;
  for (bool more = TakeMark(text, "{"); more && text.starts_with('"'); more = TakeMark(text, ",")) {
    const std::string_view name = TakeJsonValue(text);
    if (!TakeMark(text, ":")) break;
    const std::string_view value = TakeJsonValue(text);
    if (value.empty()) break;
    members.push_back({name.substr(1, name.size() - 2), value});
  }
  return members;
}

bool TakeMark(std::string_view& text, std::string_view mark) {
  if (!text.starts_with(mark)) return false;
  text.remove_prefix(mark.size());
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  return true;
}

std::optional<JsonBreak> ReadJson(std::string_view text, JsonListener& listener) {
  boost::json::basic_parser<BoostHandler> parser({.max_depth = 128}, listener);
  boost::system::error_code error;
  size_t offset = 0;
  while (!error && !parser.done()) {
    const size_t end = std::min(text.find('\n', offset), text.size());
    const bool has_more = end < text.size();
    offset +=
        parser.write_some(has_more, text.data() + offset, end - offset + (has_more ? 1 : 0), error);
    listener.NextLine();
  }
  if (error == boost::json::error::too_deep) return JsonBreak{offset, "is nested too deeply"};
  if (!error) offset = text.find_first_not_of(" \t\r\n", offset);
  if (offset == std::string_view::npos) return std::nullopt;
  return JsonBreak{offset, JsonBreaksAt(text.substr(offset))};
}

std::optional<JsonBreak> FindJsonBreak(std::string_view text) {
  JsonListener deaf;
  return ReadJson(text, deaf);
}

std::string JsonBreaksAt(std::string_view rest) {
  constexpr size_t kBytesShown = 30;
  if (rest.empty()) return "the text ends before its JSON is complete";
  std::string_view shown = rest.substr(0, std::min(rest.find_first_of("\r\n"), kBytesShown));
  while (!IsUtf8(shown)) shown.remove_suffix(1);
  const std::string place = shown.empty() ? "the end of the line" : "'" + std::string(shown) + "'";
  return "the JSON breaks at " + place +
         ". Look for a missing or extra comma or quote, or a comment";
}

}  // namespace stator::app
