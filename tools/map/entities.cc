#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/packed.h"
#include "tools/map/group.h"
#include "tools/map/survey.h"
#include "tools/map/table_map.h"

namespace stator::app::map {
namespace {

struct NameChoices {
  std::string brief;
  std::string full;
};

NameChoices NamesFor(const Group& group, const KeyColumns& columns, const std::string& table) {
  if (!group.type.empty()) return {group.type, group.type};
  std::vector<std::string> labels;
  bool last_leads_to_value = false;
  for (size_t column = 0; column < columns.of_table; ++column) {
    const KeyShape& shape = group.keys[column];
    for (const KeyPart& part : shape) {
      const std::string label = part.label.substr(0, part.label.find_last_not_of("_-. ") + 1);
      if (label.empty()) continue;
      if (!absl::c_linear_search(labels, label)) labels.push_back(label);
      last_leads_to_value = shape.back().value != ValueKind::kNone;
    }
  }
  if (labels.empty()) return {table, table};
  // "PAYRUN" says enough by itself, where "METADATA" does not.
  const std::string full = absl::StrJoin(labels, " ");
  const KeyShape& partition = group.keys[0];  // Which may say what it holds: "USER#7#FANS".
  if (partition.size() > 2 && partition.back().is_word()) return {partition.back().label, full};
  return {last_leads_to_value ? labels.back() : full, full};
}

// A different name for each entity: its type, or else the labels in its key, or else the table's.
std::vector<std::string> NameEntities(const std::vector<Groups>& entities,
                                      const KeyColumns& columns, const std::string& table) {
  std::vector<NameChoices> choices;
  std::map<std::string, int> uses;
  for (const Groups& entity : entities) {
    choices.push_back(NamesFor(*entity.front(), columns, table));
    ++uses[choices.back().brief];
  }
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const NameChoices& choice : choices) {
    const std::string& wanted = uses[choice.brief] == 1 ? choice.brief : choice.full;
    std::string name = wanted;
    for (int number = 2; !taken.insert(name).second; ++number) {
      name = wanted + " " + std::to_string(number);
    }
    names.push_back(name);
  }
  return names;
}

std::string FirstFewOf(std::vector<std::string> names) {
  constexpr size_t kNamesShown = 4;
  absl::c_sort(names);
  if (names.size() > kNamesShown) {
    names.resize(kNamesShown);
    names.emplace_back("...");
  }
  return absl::StrJoin(names, ", ");
}

std::string NamesInLook(const AttributeSet& look, const Groups& family,
                        const std::vector<std::string>& attribute_names) {
  Group sum;
  for (const Group* group : family) sum.AddCountsOf(*group);
  std::vector<std::string> names;
  for (const auto& [number, count] : sum.attributes) {
    if (look[number % look.size()]) names.push_back(attribute_names[number]);
  }
  return absl::StrCat(sum.items, " with ", FirstFewOf(names));
}

void DoubtIfMixed(const Groups& members, const std::string& name,
                  const std::vector<std::string>& attribute_names, TableMap& map) {
  constexpr size_t kFamiliesShown = 5;
  std::vector<Groups> families = FormFamilies(members);
  std::erase_if(families, [](const Groups& family) { return family.front()->look.none(); });
  if (families.size() < 2) return;
  AttributeSet in_all = families[0].front()->look;
  for (const Groups& family : families) in_all &= family.front()->look;
  std::vector<std::string> kinds;
  for (const Groups& family : families) {
    kinds.push_back(NamesInLook(family.front()->look & ~in_all, family, attribute_names));
    if (kinds.size() == kFamiliesShown) break;
  }
  if (families.size() > kFamiliesShown) kinds.emplace_back("and more");
  map.doubts.push_back(absl::StrCat(name,
                                    " may be several entities that their keys do not tell apart. "
                                    "It has items with unlike attributes: ",
                                    absl::StrJoin(kinds, "; "), "."));
}

// Adds the entity's name to a list for each of its labels: of those that differ only there.
void ListByEachLabel(const Group& group, const Entity& entity, size_t key_columns,
                     std::map<std::string, std::vector<std::string>>& lists) {
  std::vector<std::string> attributes;
  attributes.reserve(entity.attributes.size());
  for (const AttributeUse& attribute : entity.attributes) attributes.push_back(attribute.name);
  if (attributes.empty()) return;
  absl::c_sort(attributes);
  for (size_t column = 0; column < key_columns; ++column) {
    for (size_t at = 0; at < group.keys[column].size(); ++at) {
      std::vector<KeyShape> keys = group.keys;
      if (keys[column][at].label.empty()) continue;
      keys[column][at].label = "\xFC";
      std::string rest = absl::StrJoin(attributes, "\xFF");
      for (size_t i = 0; i < key_columns; ++i) rest += SkeletonOf(keys[i]);
      lists[rest].push_back(entity.name);
    }
  }
}

// Says where keys alone may have misled: one entity that looks like two, or two that look like one.
// `entities` are in the order of the map's.
void AddDoubts(const std::vector<Groups>& entities, const std::vector<std::string>& attribute_names,
               TableMap& map) {
  const size_t key_columns = 1 + map.keys[0].sort.size();
  std::map<std::string, std::vector<std::string>> twins;
  for (size_t i = 0; i < entities.size(); ++i) {
    if (!entities[i].front()->type.empty()) continue;
    DoubtIfMixed(entities[i], map.entities[i].name, attribute_names, map);
    ListByEachLabel(*entities[i].front(), map.entities[i], key_columns, twins);
  }
  for (const auto& [rest, names] : twins) {
    if (names.size() < 2) continue;
    map.doubts.push_back(FirstFewOf(names) +
                         " may be one entity. They have the same attributes, and their keys "
                         "differ in one word.");
  }
}

// Kinds that one entity's keys may well be a mixture of count as one.
char BroadKind(ValueKind kind) {
  using enum ValueKind;
  if (kind == kName || kind == kCode) kind = kId;
  return static_cast<char>(kind == kDate ? kTimestamp : kind);
}

std::string IdentityOfKey(const KeyShape& shape) {
  std::string identity = SkeletonOf(shape);
  for (const KeyPart& part : shape) identity += BroadKind(part.value);
  return identity;
}

// What each family has learnt of a key holds for the others too.
void CompareFamilies(const Groups& groups, const KeyColumns& columns) {
  WipeValueWords(groups, columns, 0, Kinship::kStrangers);
  const auto partition_of = [](const Group& group) { return IdentityOfKey(group.keys[0]); };
  for (const auto& [partition, neighbours] : SplitBy(groups, partition_of)) {
    UnifyValues(neighbours, 0);
    if (columns.of_table > 1) WipeValueWords(neighbours, columns, 1, Kinship::kStrangers);
  }
}

std::vector<Groups> SplitIntoEntities(const Groups& groups, const KeyColumns& columns) {
  const auto key_of = [&](const Group& group) {
    return IdentityOfKey(group.keys[0]) +
           (columns.of_table > 1 ? IdentityOfKey(group.keys[1]) : "");
  };
  std::map<std::string, std::set<std::string>> types_by_key;
  for (const Group* group : groups) {
    if (!group->type.empty()) types_by_key[key_of(*group)].insert(group->type);
  }
  // Items that lack the type attribute go with the one type that has their kind of key.
  for (Group* group : groups) {
    const std::set<std::string>& types = types_by_key[key_of(*group)];
    if (types.size() == 1) group->type = *types.begin();
  }
  std::vector<Groups> entities;
  const auto identity_of = [&](const Group& group) {
    return group.type.empty() ? '\xFF' + key_of(group) : group.type;
  };
  for (auto& [identity, members] : SplitBy(groups, identity_of)) {
    GeneraliseFamily(members, columns);
    entities.push_back(std::move(members));
  }
  return entities;
}

// False if the group's items lack one of the attributes.
bool FindPatterns(const Group& group, const std::vector<std::string>& names,
                  const KeyColumns& columns, std::vector<std::string>& patterns) {
  for (const std::string& name : names) {
    patterns.push_back(PatternOf(group.keys[columns.PlaceOf(name)]));
  }
  return !absl::c_linear_search(patterns, "");
}

// The commonest first.
std::vector<KeyPattern> PatternsIn(const KeyNames& key, const Groups& members,
                                   const KeyColumns& columns) {
  std::map<std::pair<std::vector<std::string>, std::vector<std::string>>, int64_t> counts;
  for (const Group* group : members) {
    KeyPattern pattern;
    if (FindPatterns(*group, key.partition, columns, pattern.partition) &&
        FindPatterns(*group, key.sort, columns, pattern.sort)) {
      counts[{pattern.partition, pattern.sort}] += group->items;
    }
  }
  std::vector<KeyPattern> patterns;
  patterns.reserve(counts.size());
  for (const auto& [both, items] : counts) {
    patterns.push_back({key.index, both.first, both.second, items});
  }
  absl::c_stable_sort(patterns,
                      [](const auto& left, const auto& right) { return left.items > right.items; });
  return patterns;
}

std::vector<AttributeUse> AttributesOf(const Group& sum, const std::vector<std::string>& names) {
  std::vector<AttributeUse> uses;
  for (const auto& [number, count] : sum.attributes) {
    AttributeUse& use =
        uses.emplace_back(AttributeUse{.name = names[number], .items = count.items});
    for (unsigned type = 0; type < static_cast<unsigned>(Type::kInvalid); ++type) {
      if ((count.types >> type & 1U) != 0) {
        use.types.emplace_back(TypeName(static_cast<Type>(type)));
      }
    }
  }
  absl::c_sort(uses, [](const AttributeUse& left, const AttributeUse& right) {
    return std::tie(right.items, left.name) < std::tie(left.items, right.name);
  });
  return uses;
}

Entity EntityOf(const Groups& members, const SurveyResult& survey, const KeyColumns& columns) {
  Group sum;
  for (const Group* group : members) sum.AddCountsOf(*group);
  Entity entity{.items = sum.items,
                .bytes = sum.bytes,
                .largest_item_bytes = sum.largest_item_bytes,
                .attributes = AttributesOf(sum, survey.attribute_names)};
  for (const KeyNames& key : columns.keys) {
    const std::vector<KeyPattern> patterns = PatternsIn(key, members, columns);
    entity.keys.insert(entity.keys.end(), patterns.begin(), patterns.end());
  }
  return entity;
}

}  // namespace

void FindEntities(SurveyResult survey, const KeyColumns& columns, TableMap& map) {
  const Groups groups = PointersTo(survey.groups);
  CompareFamilies(groups, columns);
  const std::vector<Groups> entities = SplitIntoEntities(groups, columns);
  const std::vector<std::string> names = NameEntities(entities, columns, map.table);

  map.type_attribute = survey.type_attribute;
  map.doubts = survey.doubts;
  for (size_t i = 0; i < entities.size(); ++i) {
    map.entities.push_back(EntityOf(entities[i], survey, columns));
    map.entities.back().name = names[i];
  }
  AddDoubts(entities, survey.attribute_names, map);
  absl::c_stable_sort(map.entities, [](const Entity& left, const Entity& right) {
    return std::tie(left.keys[0].partition, left.keys[0].sort) <
           std::tie(right.keys[0].partition, right.keys[0].sort);
  });
}

void DoubtGuessedType(TableMap& map) {
  if (!map.type_attribute) return;
  const std::string attribute = *map.type_attribute;
  using Names = std::vector<std::string>;
  std::map<std::pair<Names, Names>, Names> sharers;
  for (const Entity& entity : map.entities) {
    for (const KeyPattern& key : entity.keys) {
      if (key.index.empty()) sharers[{key.partition, key.sort}].push_back(entity.name);
    }
  }
  for (const auto& [pattern, names] : sharers) {
    if (names.size() < 2) continue;
    map.doubts.push_back(absl::StrCat(FirstFewOf(names), " share a key pattern. If ", attribute,
                                      " is an ordinary attribute, go by the keys with "
                                      "--type-attribute ''."));
    return;
  }
}

}  // namespace stator::app::map
