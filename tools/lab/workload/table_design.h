#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "engine/tooling/inspection.h"
#include "stator/table_requests.h"
#include "tools/formats/field.h"

namespace stator::app::lab {

// A way to find items: the table's own key, or an index.
struct KeyDesign {
  std::string name{};
  std::vector<std::string> partition_key{};
  std::vector<std::string> sort_key{};
  Projection projection{};
  Provisioning provisioning{};
};

// A CreateTableRequest, in a shape that treats the table and its global indexes alike.
struct TableDesign {
  // The `table` section of a workload or a mapping. A model file is looked for in `folder`.
  static Result<TableDesign> Read(const formats::Field& section,
                                  const std::filesystem::path& folder);
  static TableDesign From(const CreateTableRequest& request);
  // For a database that does not throttle, so it leaves the provisioning out.
  CreateTableRequest ToRequest() const;

  const KeyDesign& primary() const { return resources.front(); }

  // The table, then its global indexes, numbered as the capacity model numbers them.
  std::vector<KeyDesign> resources{};
  std::vector<KeyDesign> local_indexes{};
  // Of key attributes. One that is not listed is a string.
  std::map<std::string, ScalarAttributeType> types{};
};

// The partition key's attributes, then the sort key's.
std::vector<std::string> AttributesOf(const KeyDesign& key);

}  // namespace stator::app::lab
