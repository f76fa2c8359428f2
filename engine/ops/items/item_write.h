#pragma once

// Every write of an item takes these steps, whether it comes alone, in a batch, in a transaction
// or as PartiQL. Each step needs more than the one before, which is also DynamoDB's order of
// errors.
//
//   ParseWrite   the request alone    Are its values and expressions well formed?
//   Bind         and its table        Do its keys fit the schema?
//   Decide       and the old item     Does the condition hold? What is the new item?
//
// None of them changes anything. The caller commits what Decide gives. They are defined in
// put_item.cc, after the write that takes them in turn.

#include <optional>

#include "core/try.h"
#include "engine/ops/call.h"
#include "engine/ops/items/item_target.h"
#include "stator/item_requests.h"

namespace stator {

// kInsert is a put that fails if the item exists. kCheck only tests its condition.
enum class WriteKind { kPut, kInsert, kUpdate, kDelete, kCheck };

struct ItemWrite : ItemTarget {
  WriteKind kind{};
  ReturnValues return_values{};
  ReturnValuesOnConditionCheckFailure on_failure{};
  // What its expressions, names and values add to the size of a transaction's request.
  size_t expression_bytes{};

  bool has_whole_item() const { return kind == WriteKind::kPut || kind == WriteKind::kInsert; }
};

// Refuses a bad value, and a whole item that is too large.
Status CheckWrite(const ItemWrite& write);

// A part of ParseWrite: the write's values, its ReturnValues and its expressions.
Status CheckAndCompile(const expr::Parameters& parameters, ItemWrite& write);

// From a PutItemRequest, an UpdateItemRequest, a DeleteItemRequest or a part of a transaction.
template <typename Request>
Status ParseWrite(WriteKind kind, const Request& request, ItemWrite& write) {
  write.kind = kind;
  write.table_name = request.table_name;
  write.on_failure = request.return_values_on_condition_check_failure;
  if constexpr (requires { request.item; }) write.item = &request.item;
  if constexpr (requires { request.key; }) write.item = &request.key;
  if constexpr (requires { request.return_values; }) write.return_values = request.return_values;

  const bool is_plain =
      expr::ParametersOf(request).empty() && write.return_values == ReturnValues::kNone;
  const Status checked = is_plain ? CheckValues(*write.item, kWordingOf<Request>)
                                  : CheckAndCompile(expr::ParametersOf(request), write);
  return checked.ok() ? CheckWrite(write) : AsReportedFor<Request>(checked.error());
}

Status Bind(OperationContext& context, ItemWrite& write);

// The item to store in place of `old_item`, which is null if there is none.
// It is empty to store nothing, and for kCheck.
Result<Item> Decide(const ItemWrite& write, const Blob* old_item);

// What the write's ReturnValues asks for.
std::optional<Item> ReturnedAttributes(const ItemWrite& write, const Blob* old_item,
                                       const Blob* new_item);

// Decides and commits a bound write by itself, and gives ReturnedAttributes.
Result<std::optional<Item>> Perform(Call& call, const ItemWrite& write);

}  // namespace stator
