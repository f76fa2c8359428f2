// TagResource, UntagResource and ListTagsOfResource.

#include <algorithm>
#include <set>
#include <string_view>

#include "core/try.h"
#include "core/utf8.h"
#include "engine/errors/tag_errors.h"
#include "engine/ops/arn.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/create_table.h"
#include "engine/ops/tables/schema_rules.h"
#include "txn/schema_change.h"

namespace stator {

namespace {

// Letters, digits, white space and a few signs. Anything beyond ASCII counts as a letter.
bool IsTagText(std::string_view text, size_t max_length) {
  constexpr std::string_view kSigns = " \t+-=._:/@";
  const auto allowed = [&](char c) {
    return (c & 0x80) != 0 || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           (c >= '0' && c <= '9') || kSigns.find(c) != std::string_view::npos;
  };
  return IsUtf8(text) && CountCharacters(text) <= max_length &&
         std::all_of(text.begin(), text.end(), allowed);
}

Status CheckTagKey(const std::string& key) {
  if (key.empty() || !IsTagText(key, kMaxTagKeyLength)) return errors::kBadTagKey(key);
  if (key.starts_with("aws:")) return errors::kReservedTagKey(key);
  return {};
}

// A key that is not there is no error.
Result<std::vector<Tag>> WithoutTags(std::vector<Tag> tags, const std::vector<std::string>& keys) {
  if (keys.size() > kMaxTags) return errors::kTooManyTags();
  for (const std::string& key : keys) {
    STATOR_TRY(CheckTagKey(key));
    std::erase_if(tags, [&](const Tag& tag) { return tag.key == key; });
  }
  return tags;
}

}  // namespace

Result<std::vector<Tag>> WithTags(std::vector<Tag> tags, const std::vector<Tag>& more) {
  std::set<std::string_view> keys;
  for (const Tag& tag : more) {
    STATOR_TRY(CheckTagKey(tag.key));
    if (!IsTagText(tag.value, kMaxTagValueLength)) return errors::kBadTagValue(tag.value);
    if (!keys.insert(tag.key).second) return errors::kDuplicateTagKey(tag.key);
  }
  std::erase_if(tags, [&](const Tag& tag) { return keys.contains(tag.key); });
  tags.insert(tags.end(), more.begin(), more.end());

  if (tags.size() > kMaxTags) return errors::kTooManyTags();
  size_t bytes = 0;
  for (const Tag& tag : tags) bytes += tag.key.size() + tag.value.size();
  if (bytes > kMaxTagSetBytes) return errors::kTagSetTooLarge(bytes, kMaxTagSetBytes);
  return tags;
}

namespace {

Result<Table*> LookUpTaggedTable(Call& call, const std::string& resource_arn) {
  Constraints constraints;
  constraints.Length("resourceArn", resource_arn, 1, kMaxResourceArnLength);
  STATOR_TRY(constraints.status());
  if (!resource_arn.starts_with("arn:")) return errors::kNotAnArn(resource_arn);
  const std::optional<Arn> arn = Arn::Parse(resource_arn);
  if (arn && arn->kind == "stream") {
    // A stream's tags are those of the hidden table that holds its records.
    Result<Table*> stream = LookUpStream(call.context(), resource_arn);
    if (!stream.ok() && stream.error().code == ErrorCode::kResourceNotFound) {
      return errors::kNoSuchResource(resource_arn);
    }
    return stream;
  }
  if (!arn || !arn->kind.empty()) return errors::kNotATableArn(resource_arn);

  if (Table* table = FindUserTable(call.context(), resource_arn)) return table;
  // AWS does not tell what another account has, or has not.
  if (arn->account_id != call.account().id) {
    return errors::kAnotherAccountsResource(call.account().id, call.operation().name, resource_arn);
  }
  STATOR_TRY(CheckArn(call.context(), resource_arn, nullptr));
  return errors::kNoSuchResource(resource_arn);
}

template <typename Edit>
Status EditTags(Call& call, const std::string& resource_arn, const Edit& edit) {
  STATOR_TRY(call.EnterExclusive());
  STATOR_ASSIGN(Table* const table, LookUpTaggedTable(call, resource_arn));
  TableDefinition definition = table->definition();
  STATOR_ASSIGN(definition.tags, edit(definition.tags));
  call.change().Redefine(*table, std::move(definition));
  return {};
}

}  // namespace

Status RunTagResource(Call& call, const TagResourceRequest& request) {
  if (request.tags.empty()) return errors::kNoTags();
  return EditTags(call, request.resource_arn,
                  [&](const std::vector<Tag>& tags) { return WithTags(tags, request.tags); });
}

Status RunUntagResource(Call& call, const UntagResourceRequest& request) {
  if (request.tag_keys.empty()) return errors::kNoTagKeys();
  return EditTags(call, request.resource_arn, [&](const std::vector<Tag>& tags) {
    return WithoutTags(tags, request.tag_keys);
  });
}

Result<ListTagsOfResourceResponse> RunListTagsOfResource(Call& call,
                                                         const ListTagsOfResourceRequest& request) {
  if (request.next_token) return errors::kBadTagToken(*request.next_token);
  STATOR_TRY(call.Enter());
  STATOR_ASSIGN(const Table* table, LookUpTaggedTable(call, request.resource_arn));
  return ListTagsOfResourceResponse{table->definition().tags};
}

}  // namespace stator
