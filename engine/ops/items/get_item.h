#pragma once

// Reading one item by its key. It goes in the same steps as a write
// (engine/ops/items/item_write.h).

#include <optional>

#include "core/measure.h"
#include "core/try.h"
#include "engine/ops/call.h"
#include "engine/ops/items/item_target.h"

namespace stator {

struct ItemRead : ItemTarget {
  bool consistent{};
};

// From a GetItemRequest or a Get.
template <typename Request>
Status ParseRead(const Request& request, ItemRead& read) {
  read.table_name = request.table_name;
  read.item = &request.key;
  if (expr::ParametersOf(request).empty()) return CheckValues(request.key, kWordingOf<Request>);
  const expr::Parameters parameters = expr::ParametersOf(request);
  STATOR_TRY(expr::CheckParameters(parameters));
  STATOR_TRY(CheckValues(request.key, kWordingOf<Request>));
  return expr::Compile(parameters, read.expressions);
}

Status Bind(OperationContext& context, ItemRead& read);

// What the reader gets of `found`, which is empty if there is no such item.
std::optional<Item> ShownToReader(const expr::Expressions& expressions, Item found);

// Carries out a bound read.
Result<std::optional<Item>> Perform(Call& call, const ItemRead& read);

}  // namespace stator
