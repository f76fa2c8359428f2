#pragma once

// From a request to the description of what it would make, with every check on the way.
// Nothing here touches a database.

#include <optional>
#include <string>
#include <vector>

#include "engine/ops/arn.h"
#include "stator/error.h"
#include "stator/table.h"
#include "stator/table_requests.h"

namespace stator {

// How DynamoDB would describe a table encrypted as `wanted`: not at all, if by its default key.
// The setting is only recorded. Stator encrypts nothing, and takes every key to exist.
Result<std::optional<SseDescription>> DescribeEncryption(const SseSpecification& wanted,
                                                         const Account& account);

// The stream is checked but not named: see engine/ops/streams/.
Result<TableDescription> PlanTable(const CreateTableRequest& request, const Account& account,
                                   Timestamp now);

// Checks `index` against `definitions`, and adds it to `table`.
Status AddGlobalIndex(TableDescription& table, const GlobalSecondaryIndex& index,
                      const std::vector<AttributeDefinition>& definitions);

// `tags` with `more` added. A key that is already there gets the new value.
Result<std::vector<Tag>> WithTags(std::vector<Tag> tags, const std::vector<Tag>& more);

}  // namespace stator
