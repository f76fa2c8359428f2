#include "tools/map/survey.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tools/map/group.h"

namespace stator::app::map {
namespace {

TypeLikelihood TypeLikelihoodOf(std::string_view name, const std::optional<std::string>& given) {
  // "et" is DynamoDB-Toolbox's _et, and "edbe" is ElectroDB's __edb_e__.
  constexpr auto kLikely = std::to_array<std::string_view>(
      {"entitytype", "entity", "entityname", "typename", "et", "edbe", "discriminator"});
  constexpr auto kPossible = std::to_array<std::string_view>(
      {"type", "kind", "tp", "itemtype", "recordtype", "rowtype", "objecttype", "doctype"});
  if (given) return name == *given ? TypeLikelihood::kGiven : TypeLikelihood::kNone;
  const std::string letters = LettersOf(name);
  const auto is_among = [&](const auto& names) {
    return std::find(names.begin(), names.end(), letters) != names.end();
  };
  if (is_among(kLikely) || name == "_type" || name == "__type") return TypeLikelihood::kLikely;
  return is_among(kPossible) ? TypeLikelihood::kPossible : TypeLikelihood::kNone;
}

// The one that enough of the items have. None if there is none.
std::optional<std::string> ChooseTypeAttribute(const Groups& groups,
                                               const std::optional<std::string>& given) {
  std::map<std::string, int64_t> items_with;
  int64_t items = 0;
  for (const Group* group : groups) {
    items += group->items;
    if (!group->type.empty()) items_with[group->type_attribute] += group->items;
  }
  for (const auto& [name, count] : items_with) {
    const TypeLikelihood likelihood = TypeLikelihoodOf(name, given);
    const int64_t percent_needed = likelihood == TypeLikelihood::kLikely ? 50 : 80;
    if (likelihood == TypeLikelihood::kGiven || 100 * count >= percent_needed * items) return name;
  }
  return std::nullopt;
}

// Empty if the value cannot be a type's name.
std::string TypeNameIn(ValueView value) {
  constexpr size_t kLongestTypeName = 100;
  if (value.type() == Type::kNumber) return value.AsNumber();
  const bool fits = value.type() == Type::kString && Payload(value).size() <= kLongestTypeName;
  return fits ? std::string(Payload(value)) : "";
}

void ForgetType(Group& group) {
  group.type_attribute.clear();
  group.type.clear();
}

}  // namespace

Survey::Survey(const KeyColumns& columns, std::optional<std::string> type_attribute)
    : columns_(columns), given_type_attribute_(std::move(type_attribute)) {
  item_.keys.resize(columns.all.size());
  for (const KeyColumn& column : columns.all) Know(column.name);
  if (given_type_attribute_) Know(*given_type_attribute_);
}

void Survey::Add(const Item& item) {
  ExamineAttributes(item);
  ExamineKeys(item);
  item_.WriteSignature(signature_);
  const auto [place, is_new] = places_.try_emplace(signature_, result_.groups.size());
  Group& group = is_new ? result_.groups.emplace_back(item_) : result_.groups[place->second];

  const auto bytes = static_cast<int64_t>(item.size_bytes());
  ++group.items;
  group.bytes += bytes;
  group.largest_item_bytes = std::max(group.largest_item_bytes, bytes);
  for (const auto& [number, type] : attributes_) {
    AttributeCount& count = group.attributes[number];
    ++count.items;
    count.types |= 1U << static_cast<unsigned>(type);
  }
  if (result_.groups.size() == kMaxGroups) MakeRoom();
}

Survey::KnownAttribute* Survey::Know(std::string_view name) {
  const auto found = known_.find(absl::string_view(name.data(), name.size()));
  if (found != known_.end()) return &found->second;
  if (known_.size() == kMaxAttributes) {
    Doubt("There are over 1,000 attribute names, and only the first 1,000 are counted.");
    return nullptr;
  }
  const size_t column = columns_.PlaceOf(name);
  const bool is_key = column < columns_.all.size();
  result_.attribute_names.emplace_back(name);
  KnownAttribute& attribute = known_[result_.attribute_names.back()];
  attribute = {
      .number = known_.size() - 1,
      .column = column,
      .is_telling = column >= columns_.of_table && !(is_key && columns_.all[column].is_generic),
      .type_likelihood = TypeLikelihoodOf(name, given_type_attribute_)};
  return &attribute;
}

void Survey::ExamineAttributes(const Item& item) {
  ForgetType(item_);
  item_.look.reset();
  attributes_.clear();
  echo_sources_.clear();
  std::pair<TypeLikelihood, int64_t> likeliest;  // Of two as likely, the commoner.
  for (const auto& [name, value] : Entries(item.view())) {
    KnownAttribute* attribute = Know(name);
    if (attribute == nullptr) continue;
    if (attribute->column >= columns_.of_table) {
      attributes_.emplace_back(attribute->number, value.type());
    }
    const std::pair claim(attribute->type_likelihood, ++attribute->items);
    if (claim.first != TypeLikelihood::kNone && claim > likeliest) {
      likeliest = claim;
      item_.type = TypeNameIn(value);
      item_.type_attribute = item_.type.empty() ? "" : name;
    }
    if (!attribute->is_telling) continue;
    item_.look.set(attribute->number % item_.look.size());
    const bool may_echo = value.type() == Type::kString && !Payload(value).empty() &&
                          attribute->type_likelihood < TypeLikelihood::kLikely;
    if (may_echo) echo_sources_.push_back({name, value});
  }
}

void Survey::ExamineKeys(const Item& item) {
  for (size_t column = 0; column < columns_.all.size(); ++column) {
    const KeyColumn& key = columns_.all[column];
    const ValueView value = item[key.name];
    // An item that is older than an index may have its key with another type, and is not in it.
    if (value.type() == key.type) {
      FindShape({key.name, value}, echo_sources_, item_.keys[column]);
    } else {
      item_.keys[column].clear();
    }
  }
}

void Survey::Generalise() {
  for (const Groups& family : FormFamilies(PointersTo(result_.groups))) {
    GeneraliseFamily(family, columns_);
  }
  places_.clear();
  std::vector<Group> merged;
  for (Group& group : result_.groups) {
    group.WriteSignature(signature_);
    const auto [place, is_new] = places_.try_emplace(signature_, merged.size());
    if (is_new) {
      merged.push_back(std::move(group));
    } else {
      merged[place->second].AddCountsOf(group);
    }
  }
  result_.groups = std::move(merged);
}

// Each step gives up more than the one before. After the last, there is a group for each type.
void Survey::MakeRoom() {
  const auto is_enough = [&] {
    Generalise();
    return result_.groups.size() <= kMaxGroups / 2;
  };
  DropCrowdedTypeAttributes();
  if (is_enough()) return;
  for (Group& group : result_.groups) group.look.reset();
  if (is_enough()) return;
  for (size_t column = columns_.all.size(); column-- > 0;) {
    Doubt("The keys have too many shapes to keep, so some are shown as {text}.");
    for (Group& group : result_.groups) {
      KeyShape& shape = group.keys[column];
      if (!shape.empty() && columns_.all[column].type == Type::kString) {
        shape = {{.value = ValueKind::kText}};
      }
    }
    if (is_enough()) return;
  }
  Doubt("Items are in too many combinations of indexes to keep, so indexes' counts are too low.");
  for (Group& group : result_.groups) {
    for (size_t i = columns_.of_table; i < group.keys.size(); ++i) group.keys[i].clear();
  }
  Generalise();
}

void Survey::DropCrowdedTypeAttributes() {
  const auto name_of = [](const Group& group) { return group.type_attribute; };
  const auto type_of = [](const Group& group) { return group.type; };
  for (const auto& [name, groups] : SplitBy(PointersTo(result_.groups), name_of)) {
    if (SplitBy(groups, type_of).size() <= kMaxTypes) continue;
    Doubt(name + " has over 500 values, so it is not taken for a type attribute.");
    known_[name].type_likelihood = TypeLikelihood::kNone;
    for (Group* group : groups) ForgetType(*group);
  }
}

void Survey::Doubt(std::string_view sentence) {
  std::vector<std::string>& doubts = result_.doubts;
  if (std::find(doubts.begin(), doubts.end(), sentence) == doubts.end()) {
    doubts.emplace_back(sentence);
  }
}

SurveyResult Survey::Finish() && {
  DropCrowdedTypeAttributes();
  result_.type_attribute = ChooseTypeAttribute(PointersTo(result_.groups), given_type_attribute_);
  for (Group& group : result_.groups) {
    if (group.type_attribute != result_.type_attribute) ForgetType(group);
  }
  Generalise();
  return std::move(result_);
}

}  // namespace stator::app::map
