#pragma once

// The model's rows, tests and indexes, as DynamoDB spells them.

#include <optional>
#include <string>
#include <vector>

#include "fuzz/database/model.h"
#include "stator/database.h"

namespace stator::fuzz {

std::string TableName(int table);
// None for the table itself.
std::optional<std::string> IndexName(int index);

Item ToItem(const model::Row& row);
model::Row ToRow(const Item& item);

// For people to read.
std::string Described(const model::Row& row);
std::string Described(const model::Call& call);
std::string Described(const model::Toggle& toggle);
std::string Described(const model::Answer& answer);
std::string Described(const model::Database& database);

// The expressions of one request, which share their values.
class ExpressionWriter {
 public:
  std::optional<std::string> Condition(const model::Test& test);
  std::string KeyCondition(const model::Query& query);
  std::string Update(const model::Write& write);

  // Of all that has been written.
  Item values() const { return Item(values_); }

 private:
  std::string Placeholder(const model::Cell& cell);

  std::vector<Attribute> values_;
};

// With the indexes that model::Toggle gives a new table.
CreateTableRequest NewTable(int table);
UpdateTableRequest NewIndex(int table, int index);

}  // namespace stator::fuzz
