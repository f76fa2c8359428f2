#include "tools/formats/data/format.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "core/try.h"
#include "core/utf8.h"
#include "tools/formats/data/json_records.h"
#include "tools/formats/json_text.h"
#include "tools/formats/schemas/schemas.h"
#include "tools/formats/text_file.h"

namespace stator::app::transfer {
namespace {

// An object that is longer than this is no item.
constexpr size_t kBytesToLookAt = size_t{2} << 20;

bool HasExtension(const TextStream& stream, std::initializer_list<const char*> extensions) {
  return std::any_of(extensions.begin(), extensions.end(), [&](const char* extension) {
    return absl::EndsWithIgnoreCase(stream.name(), extension);
  });
}

bool IsScannedList(const OutlinedMember& member) {
  return member.name == kScannedItems && member.is_array();
}

bool IsListOfObjects(std::string_view value) {
  return TakeMark(value, "[") && value.starts_with('{');
}

// Whether AWS puts a string or a number of that name beside the lists.
bool StandsBesideLists(std::string_view name, bool is_scan) {
  if (is_scan) return name == "Count" || name == "ScannedCount" || name == "NextToken";
  return name == "ReturnConsumedCapacity" || name == "ReturnItemCollectionMetrics";
}

// An item has a string or a number for its key, or else has nothing but objects.
bool HoldsLists(const std::vector<OutlinedMember>& members) {
  const bool is_scan = std::any_of(members.begin(), members.end(), IsScannedList);
  bool has_list = is_scan;
  for (const OutlinedMember& member : members) {
    const bool could_be_key = !member.is_object() && !member.is_array() && member.value != "null";
    if (could_be_key && !StandsBesideLists(member.name, is_scan)) return false;
    has_list |= IsListOfObjects(member.value) || member.name == kRequestItems;
  }
  return has_list;
}

void AddListedTables(const std::vector<OutlinedMember>& members, std::vector<std::string>& tables) {
  for (const OutlinedMember& member : members) {
    if (member.is_array() && member.name != kScannedItems) tables.emplace_back(member.name);
  }
}

// A lone object that is broken may have been meant as anything, so the break is all there is to
// say.
Status CheckLoneObject(const TextStream& stream) {
  const std::string_view text = stream.window();
  const bool has_more_lines = text.find(std::string{stream.line_end(), '{'}) != std::string::npos;
  if (has_more_lines || text.size() >= kBytesToLookAt || !IsUtf8(text)) return {};
  const std::optional<JsonBreak> broken = FindJsonBreak(text);
  if (!broken) return {};
  return FileFault(PlaceInText(stream.name(), text, broken->offset), broken->reason);
}

const OutlinedMember* MemberNamed(std::string_view name,
                                  const std::vector<OutlinedMember>& members) {
  const auto found =
      std::find_if(members.begin(), members.end(),
                   [&](const OutlinedMember& member) { return member.name == name; });
  return found == members.end() ? nullptr : &*found;
}

// Whether it is a list of create-table's inputs.
bool IsListOfTables(std::string_view value) {
  if (!TakeMark(value, "[")) return false;
  const std::vector<OutlinedMember> members = OutlineObject(value);
  return MemberNamed("TableName", members) != nullptr &&
         MemberNamed("KeySchema", members) != nullptr;
}

constexpr std::string_view kTerraformAdvice =
    "Terraform's configuration is not evaluated here. Load what `terraform show -json` prints, for "
    "the state or for a saved plan";

// None if the file's one object holds only items.
Result<std::optional<Format>> KindOfDefinition(const std::vector<OutlinedMember>& members,
                                               const TextStream& stream) {
  const auto has = [&](std::string_view name) { return MemberNamed(name, members) != nullptr; };
  if (has("terraform_version") && has("format_version")) return std::optional(Format::kSchema);
  for (const auto& [name, value] : members) {
    if (name == "DataModel" || (name == "tables" && IsListOfTables(value)))
      return std::optional(Format::kModel);
    if (name == "resource" && MemberNamed("aws_dynamodb_table", OutlineObject(value)) != nullptr)
      return FileFault(stream.name(), kTerraformAdvice);
    const bool is_manifest = name == "artifacts" && value.starts_with('{') && has("version");
    const bool has_parts = value.starts_with('{') || value.starts_with('[');
    if (is_manifest || (has_parts && IsSchemaMember(name))) return std::optional(Format::kSchema);
  }
  return std::optional<Format>();
}

// Code would have to be run to tell what it defines.
Status CheckIsNotCode(const TextStream& stream, std::string_view text) {
  if (HasExtension(stream, {".tf", ".tofu", ".hcl"}) || text.starts_with("resource \""))
    return FileFault(stream.name(), kTerraformAdvice);
  if (!HasExtension(stream, {".js", ".cjs", ".mjs", ".ts"}) && !text.starts_with("module.exports"))
    return {};
  return FileFault(stream.name(),
                   "JavaScript is not read here. Node reads it, and can print it as JSON for "
                   "`stator import -`: node -p 'JSON.stringify(require(\"./FILE\"))'");
}

Result<Content> RecognizeObject(TextStream& stream) {
  const auto text = [&] { return TrimSpace(stream.window()); };
  // An item's line is followed by another, so one more character is wanted than the object has.
  const auto is_alone = [&] { return LengthOfJsonValue(text()) >= text().size(); };
  while (is_alone() && text().size() < kBytesToLookAt && stream.Grow()) {
  }
  const std::vector<OutlinedMember> members = OutlineObject(text());
  const bool is_item_next =
      !is_alone() && TrimSpace(text().substr(LengthOfJsonValue(text()))).starts_with('{');

  if (!is_item_next && !HasExtension(stream, {".jsonl", ".ndjson"})) {
    STATOR_ASSIGN(const std::optional<Format> format, KindOfDefinition(members, stream));
    if (format) return Content{*format};
  }
  STATOR_TRY(stream.status());
  if (!HoldsLists(members)) {
    if (!is_item_next) STATOR_TRY(CheckLoneObject(stream));
    return Content{Format::kJsonLines};
  }

  Content content{Format::kJsonLists};
  AddListedTables(members, content.tables);
  for (const OutlinedMember& member : members) {
    if (member.name == kRequestItems) AddListedTables(OutlineObject(member.value), content.tables);
  }
  return content;
}

// Whether a line opens a block of a schema, as "Resources:" does.
bool HasYamlSchemaBlock(std::string_view text) {
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line = text.substr(start, end - start);
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos || !IsSchemaMember(line.substr(0, colon))) continue;
    const std::string_view rest = TrimSpace(line.substr(colon + 1));
    if (rest.empty() || rest.starts_with('#')) return true;
  }
  return false;
}

// The title of a CSV file might start with a bracket, but hardly with two of JSON's marks.
bool StartsAsJson(std::string_view text, bool is_named_csv) {
  if (!TakeMark(text, "{") && !TakeMark(text, "[")) return false;
  return !is_named_csv || text.starts_with('{') || text.starts_with('"');
}

// A gzip file shows that it is whole.
Result<Content> RecognizeEmpty(const TextStream& stream) {
  if (stream.is_gzip()) return Content{Format::kJsonLines};
  if (stream.name() == kStandardInput || HasExtension(stream, {".json", ".jsonl", ".ndjson"}))
    return Content{Format::kEmpty};
  return FileFault(stream.name(), kFileIsEmpty);
}

}  // namespace

Result<Content> Recognize(TextStream& stream) {
  while (TrimSpace(stream.window()).empty() && stream.Grow()) {
  }
  STATOR_TRY(stream.status());
  const std::string_view text = TrimSpace(stream.window());
  if (text.empty()) return RecognizeEmpty(stream);
  if (text.starts_with("$ion_")) return FileFault(stream.name(), kIonIsNotSupported);
  if (text.starts_with("```")) return stream.Fault("remove the code fence (```) around the text");

  const bool is_named_csv = HasExtension(stream, {".csv", ".tsv"});
  if (StartsAsJson(text, is_named_csv)) {
    if (text.starts_with('['))
      return Content{IsListOfTables(text) ? Format::kModel : Format::kJsonArray};
    return RecognizeObject(stream);
  }
  if (is_named_csv) return Content{Format::kCsv};
  STATOR_TRY(CheckIsNotCode(stream, text));
  if (text.starts_with("//") || text.starts_with("/*")) {
    return stream.Fault("JSON cannot have a comment");
  }
  const bool is_yaml = HasYamlSchemaBlock(text) || HasExtension(stream, {".yaml", ".yml"});
  return Content{is_yaml ? Format::kSchema : Format::kCsv};
}

}  // namespace stator::app::transfer
