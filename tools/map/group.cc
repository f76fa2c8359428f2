#include "tools/map/group.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "tools/formats/data/record.h"

namespace stator::app::map {
namespace {

bool IsGenericKeyName(std::string_view name) {
  constexpr auto kWhole = std::to_array<std::string_view>(
      {"pk", "sk", "hk", "rk", "key", "hash", "range", "sort", "partition", "data"});
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"gs", "lsi", "partitionkey", "sortkey", "hashkey", "rangekey", "primarykey"});
  const std::string letters = LettersOf(name);
  return std::find(kWhole.begin(), kWhole.end(), letters) != kWhole.end() ||
         std::any_of(kStarts.begin(), kStarts.end(),
                     [&](std::string_view start) { return letters.starts_with(start); }) ||
         name.ends_with("PK") || name.ends_with("SK") || name.ends_with("Sk") ||
         name.ends_with("_sk") || letters.ends_with("pk");
}

KeyNames KeyNamesOf(const std::string& index, const std::vector<KeySchemaElement>& schema) {
  KeyNames names{.index = index};
  for (const KeySchemaElement& key : schema) {
    (key.key_type == KeyType::kHash ? names.partition : names.sort).push_back(key.attribute_name);
  }
  return names;
}

// The last takes in all the rest, so that items with random attributes do not take for ever.
constexpr std::ptrdiff_t kMaxFamilies = 200;

// The commonest look first.
std::vector<Groups> SplitByLook(const Groups& groups) {
  std::unordered_map<AttributeSet, size_t> places;
  std::vector<std::pair<int64_t, Groups>> looks;
  for (Group* group : groups) {
    const auto [place, is_new] = places.emplace(group->look, looks.size());
    if (is_new) looks.emplace_back();
    looks[place->second].first += group->items;
    looks[place->second].second.push_back(group);
  }
  std::stable_sort(looks.begin(), looks.end(),
                   [](const auto& left, const auto& right) { return left.first > right.first; });
  std::vector<Groups> lists;
  lists.reserve(looks.size());
  for (auto& look : looks) lists.push_back(std::move(look.second));
  return lists;
}

}  // namespace

KeyColumns::KeyColumns(const TableDescription& table) : of_table(table.key_schema.size()) {
  keys.push_back(KeyNamesOf("", table.key_schema));
  for (const auto& index : table.local_secondary_indexes) {
    keys.push_back(KeyNamesOf(index.index_name, index.key_schema));
  }
  for (const auto& index : table.global_secondary_indexes) {
    keys.push_back(KeyNamesOf(index.index_name, index.key_schema));
  }
  for (const KeyNames& key : keys) {
    for (const auto* names : {&key.partition, &key.sort}) {
      for (const std::string& name : *names) {
        if (PlaceOf(name) < all.size()) continue;
        all.push_back({.name = name,
                       .type = transfer::KeyTypeOf(table.attribute_definitions, name),
                       .is_generic = IsGenericKeyName(name),
                       .is_table_sort_key = names == &keys.front().sort});
      }
    }
  }
}

size_t KeyColumns::PlaceOf(std::string_view name) const {
  const auto has_name = [&](const KeyColumn& column) { return column.name == name; };
  return std::find_if(all.begin(), all.end(), has_name) - all.begin();
}

std::string LettersOf(std::string_view name) {
  std::string letters;
  for (const char c : name) {
    if (absl::ascii_isalpha(c)) letters += absl::ascii_tolower(c);
  }
  return letters;
}

bool AreAlike(const AttributeSet& left, const AttributeSet& right) {
  const AttributeSet both = left & right;
  return 2 * both.count() >= (left | right).count() ||
         (both.any() && (both == left || both == right));
}

void Group::WriteSignature(std::string& signature) const {
  signature.assign(reinterpret_cast<const char*>(&look), sizeof look);
  signature.append(type_attribute).append("\xFF").append(type).append("\xFF");
  for (const KeyShape& shape : keys) {
    for (const KeyPart& part : shape) {
      AppendSkeleton(part, signature);
      signature += static_cast<char>(part.value);
      signature.append(part.echo) += '\xFD';
    }
    signature += '\xFF';
  }
}

void Group::AddCountsOf(const Group& other) {
  items += other.items;
  bytes += other.bytes;
  largest_item_bytes = std::max(largest_item_bytes, other.largest_item_bytes);
  for (const auto& [number, count] : other.attributes) {
    AttributeCount& sum = attributes[number];
    sum.items += count.items;
    sum.types |= count.types;
  }
}

Groups PointersTo(std::vector<Group>& groups) {
  Groups pointers;
  pointers.reserve(groups.size());
  for (Group& group : groups) pointers.push_back(&group);
  return pointers;
}

std::vector<Groups> FormFamilies(const Groups& groups) {
  const auto type_of = [](const Group& group) {
    return group.type_attribute + '\xFF' + group.type;
  };
  std::vector<Groups> all;
  for (const auto& [type, of_type] : SplitBy(groups, type_of)) {
    const auto first = static_cast<std::ptrdiff_t>(all.size());
    for (const Groups& alike : SplitByLook(of_type)) {
      const Group& sample = *alike.front();
      auto family = std::find_if(all.begin() + first, all.end(), [&](const Groups& each) {
        return !sample.type.empty() || AreAlike(each.front()->look, sample.look);
      });
      const bool has_room = std::ssize(all) - first < kMaxFamilies;
      if (family == all.end()) family = has_room ? all.emplace(family) : family - 1;
      family->insert(family->end(), alike.begin(), alike.end());
      for (Group* group : alike) group->look = family->front()->look;
    }
  }
  return all;
}

}  // namespace stator::app::map
