#pragma once

// What the readers of all formats share: a record, its values, and what its table asks of it.

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/packer.h"
#include "engine/wire/json.h"
#include "stator/database.h"
#include "stator/error.h"
#include "stator/item.h"
#include "stator/table.h"

namespace stator::app::transfer {

// The text of one item, cut from its file but not yet understood. Cutting is quick and must be done
// in order. Understanding is slow, and can be shared between threads.
struct Record {
  std::string_view text;
  int64_t line;
  std::string_view table{};  // Empty unless the file names one for it.
};

// The record is valid during the call. An error stops the reading.
using RecordVisitor = absl::FunctionRef<Status(const Record&)>;

// Takes a line for the user, about something that was assumed or left out.
using Warn = absl::FunctionRef<void(const std::string&)>;

// Why a record is not an item. Whoever knows the record's place adds that.
inline Error BadRecord(std::string reason) { return {ErrorCode::kValidation, std::move(reason)}; }

// The user's text in quotes, cut short if it is long.
std::string Quoted(std::string_view text);

// kMissing unless `name` is one of DynamoDB's: S, N, BOOL and so on.
Type TypeNamed(std::string_view name);

// Adds the string, number, binary (in base64), bool or null that `text` spells. If it spells none,
// adds an invalid value that says so.
void AddScalarText(Packer& packer, Type type, std::string_view text);

// Of two members with one name, DynamoDB keeps the later. In a file that is a slip which loses the
// other, so it is refused.
using MemberNames = absl::InlinedVector<std::string_view, 16>;

// It may reorder them.
Status CheckNamesDiffer(MemberNames& names);

// Checks every object in `json`. Its parser bounds the depth.
Status CheckNamesDiffer(wire::Json json);

// Those attributes of the key that the item has.
Item KeyOf(const Item& item, const std::vector<KeySchemaElement>& key);

// kMissing unless the attribute is in a key of the table or of an index.
Type KeyTypeOf(const std::vector<AttributeDefinition>& definitions, std::string_view attribute);

// What a table asks of its items, wherever the table is. The engine judges them by its own rules,
// against an empty table of the same shape. Any number of threads may call at once.
class TableRules {
 public:
  // Fails as CreateTable would.
  static Result<TableRules> Of(const CreateTableRequest& schema);

  const std::string& name() const { return schema_.table_name; }
  // The table's partition key, and its sort key if it has one.
  const std::vector<KeySchemaElement>& key() const { return schema_.key_schema; }
  // The keys of the table and of its indexes.
  const std::vector<AttributeDefinition>& key_attributes() const {
    return schema_.attribute_definitions;
  }
  // kMissing unless it is one of those.
  Type TypeOf(std::string_view attribute) const;
  // "customer:S,placed:N"
  std::string DescribeKey() const;

  // Fails if PutItem would.
  Status Check(const Item& item) const;
  // These two need an item that has passed.
  Item KeyOf(const Item& item) const;
  // Bytes that are the same just for items with the same key in the same table.
  std::string IdentityOf(const Item& item) const;

 private:
  explicit TableRules(CreateTableRequest schema) : schema_(std::move(schema)) {}

  CreateTableRequest schema_;
  std::unique_ptr<Database> empty_ = std::make_unique<Database>();
};

}  // namespace stator::app::transfer
