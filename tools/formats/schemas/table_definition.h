#pragma once

#include <string>

#include "stator/error.h"
#include "tools/formats/field.h"
#include "tools/formats/schemas/reading.h"
#include "tools/formats/schemas/schemas.h"

namespace stator::app::formats {

// The ways to define a table. They have most of their members in common.
enum class Dialect {
  kTable,        // AWS::DynamoDB::Table, and the input of create-table.
  kGlobalTable,  // AWS::DynamoDB::GlobalTable
  kSimpleTable,  // AWS::Serverless::SimpleTable
  kDescription,  // The output of describe-table.
};

struct TableDefinition {
  Dialect dialect;
  std::string name;
  Place place;
  Field properties;
  // Settings that are kept apart: a global table's replica, or SAM's Globals. Most often absent.
  Field further;
};

// A setting that cannot be resolved is left out with a note, if requests would get the same
// answers without it: capacity, class, encryption, protection and tags.
Result<TableSchema> ReadTable(const TableDefinition& definition, Reading& reading);

// An element of a NoSQL Workbench model's DataModel. Its format has no local indexes, so we also
// read "LocalSecondaryIndexes", of the same shape as the global ones.
Result<TableSchema> ReadWorkbenchTable(const Field& table);

// Adds to the findings the tables and items of a state file, or of what `terraform show -json`
// prints for a state or a plan.
Status ReadTerraform(const NodePtr& root, Reading& reading);

}  // namespace stator::app::formats
