#include "fuzz/database/translation.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>

#include "core/invariant.h"
#include "fuzz/narration.h"

namespace stator::fuzz {
namespace {

constexpr std::array<const char*, model::kColumnCount> kColumnNames = {"p", "k", "g",
                                                                       "r", "n", "note"};

// The model's strings are binaries, so that they can hold any bytes.
Value ToValue(const model::Cell& cell) {
  if (const int* number = std::get_if<int>(&cell)) return *number;
  return Value::Binary(std::get<std::string>(cell));
}

// Adds its key attributes to `declared`.
GlobalSecondaryIndex DefineIndex(int table, int index, std::vector<AttributeDefinition>& declared) {
  const model::IndexShape& shape = model::ShapeOf(table, index);
  GlobalSecondaryIndex definition{shape.name};
  for (const KeyType role : {KeyType::kHash, KeyType::kRange}) {
    for (const model::Column column : role == KeyType::kHash ? shape.partition : shape.sort) {
      const AttributeDefinition attribute{kColumnNames[column], model::IsNumeric(column)
                                                                    ? ScalarAttributeType::kN
                                                                    : ScalarAttributeType::kB};
      definition.key_schema.push_back({attribute.attribute_name, role});
      if (std::count(declared.begin(), declared.end(), attribute) == 0) {
        declared.push_back(attribute);
      }
    }
  }
  if (shape.included && shape.included->empty()) {
    definition.projection = {ProjectionType::kKeysOnly};
  } else if (shape.included) {
    definition.projection = {ProjectionType::kInclude, {{kColumnNames[shape.included->front()]}}};
  }
  return definition;
}

std::string DescribedCell(const model::Cell& cell) {
  if (const int* number = std::get_if<int>(&cell)) return std::to_string(*number);
  return cell.index() == 0 ? "nothing" : '"' + Printable(std::get<std::string>(cell)) + '"';
}

std::string DescribedTest(const char* word, const model::Test& test) {
  using model::Test;
  if (test.kind == Test::kNone) return "";
  constexpr std::array kKinds = {"=", "<", "<=", ">", ">=", "between", "begins with", "is absent"};
  return absl::StrCat(" ", word, " ", kColumnNames[test.column], " ",
                      kKinds[test.kind - Test::kEqual],
                      test.kind == Test::kAbsent ? "" : " " + DescribedCell(test.value),
                      test.kind == Test::kBetween ? " and " + DescribedCell(test.upper) : "");
}

}  // namespace

std::string TableName(int table) { return table == model::kSortedTable ? "sorted" : "flat"; }

std::optional<std::string> IndexName(int index) {
  if (index == model::kTableItself) return std::nullopt;
  return model::ShapeOf(model::kSortedTable, index).name;
}

Item ToItem(const model::Row& row) {
  std::vector<Attribute> attributes;
  for (size_t column = 0; column < row.size(); ++column) {
    if (row[column].index() != 0) {
      attributes.emplace_back(kColumnNames[column], ToValue(row[column]));
    }
  }
  return Item(attributes);
}

model::Row ToRow(const Item& item) {
  model::Row row;
  for (const auto& [name, value] : item.view().AsMap()) {
    const auto* const column = std::find(kColumnNames.begin(), kColumnNames.end(), name);
    model::Cell& cell = row.at(column - kColumnNames.begin());
    STATOR_INVARIANT(cell.index() == 0);
    if (value.type() == Type::kNumber) {
      cell = static_cast<int>(value.AsInteger());
    } else {
      cell = std::string(value.AsBinary());
    }
  }
  return row;
}

std::string Described(const model::Row& row) {
  std::string text;
  for (size_t column = 0; column < row.size(); ++column) {
    if (row[column].index() == 0) continue;
    absl::StrAppend(&text, text.empty() ? "" : ", ", kColumnNames[column], ": ",
                    DescribedCell(row[column]));
  }
  return "{" + text + "}";
}

std::string Described(const model::Call& call) {
  if (const auto* get = std::get_if<model::Get>(&call)) {
    return "get " + TableName(get->table) + " " + Described(get->key);
  }
  if (const auto* query = std::get_if<model::Query>(&call)) {
    return absl::StrCat("query ", TableName(query->table), " ",
                        IndexName(query->index).value_or("itself"), " ", Described(query->fixed),
                        DescribedTest("where", query->range), DescribedTest("if", query->filter),
                        query->forward ? "" : " backward", " limit ", query->limit,
                        query->after ? " after " + Described(*query->after) : "");
  }
  using model::Write;
  const auto& write = std::get<Write>(call);
  constexpr std::array kKinds = {"put", "delete", "set", "remove", "add", "check"};
  std::string text = kKinds[write.kind];
  if (write.kind >= Write::kSet && write.kind <= Write::kAdd) {
    absl::StrAppend(&text, " ", kColumnNames[write.column],
                    write.kind == Write::kRemove ? "" : " " + DescribedCell(write.value), " in");
  }
  return absl::StrCat(text, " ", TableName(write.table), " ", Described(write.row),
                      DescribedTest("if", write.condition));
}

std::string Described(const model::Toggle& toggle) {
  const std::string table = "the table " + TableName(toggle.table);
  if (toggle.index == model::kTimeToLive) return "switch the time to live of " + table;
  const std::optional<std::string> index = IndexName(toggle.index);
  return "create or drop " + (index ? "the index " + *index + " of " : "") + table;
}

std::string Described(const model::Answer& answer) {
  constexpr std::array kOutcomes = {"done", "condition failed", "refused", "conflict", "broken"};
  std::string text = kOutcomes[answer.outcome];
  if (answer.scanned > 0) absl::StrAppend(&text, ", scanned ", answer.scanned);
  for (const model::Row& row : answer.rows) text += " " + Described(row);
  return answer.last_key ? text + ", last key " + Described(*answer.last_key) : text;
}

std::string Described(const model::Database& database) {
  std::string text;
  for (const auto& [number, table] : database.tables) {
    absl::StrAppend(&text, "\n  ", TableName(number), " (", table.indexes.size() - 1, " indexes):");
    for (const auto& [key, row] : table.rows) text += " " + Described(row);
  }
  return text.empty() ? " no tables" : text;
}

std::string ExpressionWriter::Placeholder(const model::Cell& cell) {
  return values_.emplace_back(":" + std::to_string(values_.size()), ToValue(cell)).name;
}

std::optional<std::string> ExpressionWriter::Condition(const model::Test& test) {
  using model::Test;
  const std::string name = kColumnNames[test.column];
  if (test.kind == Test::kNone) return std::nullopt;
  if (test.kind == Test::kAbsent) return "attribute_not_exists(" + name + ")";
  const std::string value = Placeholder(test.value);
  if (test.kind == Test::kBeginsWith) return "begins_with(" + name + ", " + value + ")";
  if (test.kind == Test::kBetween) {
    return name + " BETWEEN " + value + " AND " + Placeholder(test.upper);
  }
  return name + std::array{"=", "<", "<=", ">", ">="}[test.kind - Test::kEqual] + value;
}

std::string ExpressionWriter::KeyCondition(const model::Query& query) {
  std::string text = Condition(query.range).value_or("");
  for (int column = 0; column < model::kColumnCount; ++column) {
    if (query.fixed[column].index() == 0) continue;
    if (!text.empty()) text += " AND ";
    text += *Condition({model::Test::kEqual, model::Column(column), query.fixed[column]});
  }
  return text;
}

std::string ExpressionWriter::Update(const model::Write& write) {
  const std::string name = kColumnNames[write.column];
  if (write.kind == model::Write::kRemove) return "REMOVE " + name;
  const std::string value = Placeholder(write.value);
  return write.kind == model::Write::kSet ? "SET " + name + " = " + value
                                          : "ADD " + name + " " + value;
}

CreateTableRequest NewTable(int table) {
  CreateTableRequest request{.table_name = TableName(table),
                             .billing_mode = BillingMode::kPayPerRequest};
  std::vector<AttributeDefinition>& declared = request.attribute_definitions;
  request.key_schema = DefineIndex(table, model::kTableItself, declared).key_schema;
  request.global_secondary_indexes = {DefineIndex(table, model::kFirstGlobalIndex, declared)};
  if (table == model::kSortedTable) {
    const GlobalSecondaryIndex local = DefineIndex(table, model::kLocalIndex, declared);
    request.stream_specification = {true, StreamViewType::kNewAndOldImages};
    request.local_secondary_indexes = {{local.index_name, local.key_schema, local.projection}};
  }
  return request;
}

UpdateTableRequest NewIndex(int table, int index) {
  UpdateTableRequest request{TableName(table)};
  request.global_secondary_index_updates = {
      DefineIndex(table, index, request.attribute_definitions)};
  return request;
}

}  // namespace stator::fuzz
