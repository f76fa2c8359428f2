#pragma once

// Sorts a table's items into groups in one pass, and in bounded memory.
//
// An item joins the group that has its type, its attributes and the shapes of its keys. Where keys
// hold words ("USER#alice"), that can be a group for each item. So whenever there are too many, the
// survey works out which words are values, and merges the groups that differed only in those.

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/packed.h"
#include "tools/map/group.h"
#include "tools/map/table_map.h"

namespace stator::app::map {

// How likely an attribute is to say what kind of thing an item is, going by its name.
enum class TypeLikelihood {
  kNone,
  kPossible,  // "type", which may as well be a parcel's or a payment's.
  kLikely,    // "EntityType", "__typename".
  kGiven,     // The user has named it.
};

struct SurveyResult {
  std::vector<Group> groups{};
  std::optional<std::string> type_attribute{};
  std::vector<std::string> attribute_names{};  // By number.
  std::vector<std::string> doubts{};           // What it had to give up for want of room.
};

class Survey {
 public:
  static constexpr size_t kMaxGroups = 4000;
  static constexpr size_t kMaxAttributes = 1000;
  static constexpr size_t kMaxTypes = 500;

  Survey(const KeyColumns& columns, std::optional<std::string> type_attribute);

  void Add(const Item& item);
  SurveyResult Finish() &&;

 private:
  struct KnownAttribute {
    size_t number{};
    size_t column{};    // Past the last, if it is no key.
    bool is_telling{};  // Of an item's kind. A generic key is not, since all kinds have it.
    TypeLikelihood type_likelihood{};
    int64_t items{};
  };

  // Null if there is no room for it.
  KnownAttribute* Know(std::string_view name);
  // These two fill in item_, in this order: a key may echo an attribute.
  void ExamineAttributes(const Item& item);
  void ExamineKeys(const Item& item);

  void Generalise();
  void MakeRoom();
  void DropCrowdedTypeAttributes();
  void Doubt(std::string_view sentence);

  const KeyColumns& columns_;
  std::optional<std::string> given_type_attribute_;
  absl::flat_hash_map<std::string, KnownAttribute> known_;
  absl::flat_hash_map<std::string, size_t> places_;  // Of the groups, by signature.
  SurveyResult result_;

  // Of the item in hand. They are members so that their memory is used again.
  Group item_;
  std::vector<std::pair<size_t, Type>> attributes_;
  std::vector<NamedValue> echo_sources_;
  std::string signature_;
};

// Fills in the map's type attribute, entities and doubts. An entity is the items of one type or,
// where they have none, of one pattern of the table's key.
void FindEntities(SurveyResult survey, const KeyColumns& columns, TableMap& map);

// For a type attribute that was guessed: says so if it splits one key pattern among entities.
void DoubtGuessedType(TableMap& map);

}  // namespace stator::app::map
