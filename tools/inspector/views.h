#pragma once

#include <absl/strings/escaping.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/packed.h"
#include "engine/tooling/inspection.h"
#include "engine/wire/json_writer.h"
#include "engine/wire/shapes/history_shapes.h"
#include "engine/wire/shapes/item_shapes.h"
#include "engine/wire/shapes/table_shapes.h"
#include "tools/inspector/inspector.h"

namespace stator::app::inspector {

struct ScratchWrite {
  Item item{};  // Only the key, to delete.
  bool deletes{};
  bool continues{};  // It is one step with the write before it.
};

// What the page may ask. Each view takes the members that concern it.
struct Question {
  std::string database{};
  std::string table{};
  std::string index{};  // Empty for the table itself.
  std::optional<Item> partition{};

  // A page of items.
  std::optional<Item> after{};
  std::optional<Item> from{};  // The first sort attribute. A tree shows where it is.
  bool backward{};

  // A read in DynamoDB's protocol.
  std::string operation{};
  std::string request{};

  // Heat. If unset, it is since the start.
  std::optional<int64_t> seconds{};

  // Changes against `beside`: how many to pass over.
  int64_t skip{};

  // A tree.
  std::optional<std::vector<int64_t>> path{};  // The child to take at each level, from the root.
  std::optional<std::string> beside{};         // The database to compare with.
  std::optional<int64_t> fanout{};
  std::vector<ScratchWrite> writes{};
};

// One question, and the database that it is about.
struct Look {
  // Never makes a database.
  static Result<Look> Take(std::string_view question_json, const Subjects& subjects);

  // The table that the question names, as it is now. It is a copy, so it needs no latch.
  Result<Table> CopyTable() const { return CopyTableOf(*database); }
  Result<Table> CopyTableOf(Database& other) const;
  Result<const Index*> IndexOf(const Table& table) const;

  Question question;
  const Subjects& subjects;
  std::shared_ptr<Database> database;
};

Result<std::shared_ptr<Database>> FindDatabase(const Subjects& subjects, std::string_view name);

// The values that `item` has for some of a key's attributes. They borrow from it.
Result<std::vector<ValueView>> KeyValues(std::span<const KeyAttribute> attributes,
                                         const Item& item);
// The encoded partition key that `item` has in `index`.
Result<std::string> PartitionKeyOf(const Index& index, const Item& item);
// Just the attributes of the partition key, of a partition that is not empty.
Item PartitionKeyItem(const Index& index, const Partition& partition);
// From the nodes alone, without reading an item.
int64_t CountItems(const Partition& partition);

// A view's JSON. Each call here writes one member of the open object.
// page/answers.d.ts has the shapes.
class Answer : public wire::JsonWriter {
 public:
  void Text(std::string_view name, std::string_view text) {
    Name(name);
    String(text);
  }
  void Count(std::string_view name, int64_t count) {
    Name(name);
    Integer(count);
  }
  void Amount(std::string_view name, double amount) {
    Name(name);
    Double(amount);
  }
  void Flag(std::string_view name, bool flag) {
    Name(name);
    Bool(flag);
  }
  // In DynamoDB's typed JSON, where a number is text and so loses no digit.
  void Typed(std::string_view name, ValueView item) {
    Name(name);
    Attributes(item);
  }
  void Hex(std::string_view name, std::string_view bytes) {
    Text(name, absl::BytesToHexString({bytes.data(), bytes.size()}));
  }

  // An array of objects. `describe` writes the members of each.
  template <typename Range, typename Describe>
  void List(std::string_view name, const Range& range, const Describe& describe) {
    Name(name);
    OpenArray();
    for (const auto& element : range) {
      OpenObject();
      describe(element);
      CloseObject();
    }
    CloseArray();
  }
  void KeyAttributes(std::string_view name, std::span<const KeyAttribute> attributes) {
    List(name, attributes, [&](const KeyAttribute& attribute) {
      Text("name", attribute.name);
      Text("type", TypeName(attribute.type));
    });
  }
  template <typename Range>
  void Counts(std::string_view name, const Range& counts) {
    Name(name);
    OpenArray();
    for (const int64_t count : counts) Integer(count);
    CloseArray();
  }
  template <typename Range>
  void Texts(std::string_view name, const Range& texts) {
    Name(name);
    OpenArray();
    for (const auto& text : texts) String(text);
    CloseArray();
  }
};

// A view for each screen of the page. It writes the members of its answer.

// The server's databases, and the tables of one.
Status ShowTables(const Look& look, Answer& answer);
// A page of an index's partitions, or a page of one partition.
Status ShowItems(const Look& look, Answer& answer);
// A page of the items in which the database differs from another.
Status ShowChanges(const Look& look, Answer& answer);
Status ShowEntities(const Look& look, Answer& answer);
Status ShowQuery(const Look& look, Answer& answer);
Status ShowRequests(const Look& look, Answer& answer);
Status ShowHeat(const Look& look, Answer& answer);
// A partition's tree after the question's writes, and what their last step did.
Status ShowTree(const Look& look, Answer& answer);

}  // namespace stator::app::inspector
