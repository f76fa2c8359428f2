// A whole write, from the request to the commit. UpdateItem and DeleteItem are here too, since they
// differ from PutItem only in the item that Decide gives.
//
// Read WriteOneItem and Perform first. The steps that they call follow them, and serve batches,
// transactions and PartiQL as well.

#include <algorithm>
#include <optional>
#include <utility>

#include "core/limits.h"
#include "core/measure.h"
#include "engine/errors/expression_errors.h"
#include "engine/errors/item_errors.h"
#include "engine/errors/key_errors.h"
#include "engine/expr/condition.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/items/item_collection.h"
#include "engine/ops/items/item_write.h"
#include "engine/ops/items/search_vectors.h"
#include "txn/commit.h"

namespace stator {
namespace {

template <typename Request>
Result<WriteItemResponse> WriteOneItem(Call& call, WriteKind kind, const Request& request) {
  // What is wrong with the request alone is found before any latch is taken.
  STATOR_TRY(CheckItemTableName(request.table_name, /*all=*/kind == WriteKind::kUpdate));
  ItemWrite write;
  STATOR_TRY(ParseWrite(kind, request, write));

  // Find the table, and the key's place in it.
  STATOR_TRY(call.Enter());
  STATOR_TRY(Bind(call.context(), write));

  WriteItemResponse response;
  STATOR_ASSIGN(response.attributes, Perform(call, write));
  response.consumed_capacity = call.meter().Consumed();
  if (request.return_item_collection_metrics == ReturnItemCollectionMetrics::kSize) {
    response.item_collection_metrics = CollectionMetricsOf(call.context(), write);
  }
  // Execute holds this back until the commit's log record is durable.
  return response;
}

}  // namespace

Result<std::optional<Item>> Perform(Call& call, const ItemWrite& write) {
  // While the commit lives, it holds the latches of everything that the write may change.
  Table& table = *write.table;
  Commit commit(call.context(), call.context().LatchesToWrite(table, write.key));

  // Test the condition on the old item, and work out the new one.
  Lookup lookup = table.primary().StartLookup(write.key);
  lookup.Finish();
  const Blob* old_item = lookup.item();
  Result<Item> new_item = Decide(write, old_item);
  if (!new_item.ok()) {
    STATOR_TRY(call.meter().FailedWrite(table, write.key, old_item));
    return new_item.status();
  }

  // Staging works out what happens to each index, and changes nothing, so a refusal leaves no
  // trace.
  const Change& change = commit.Stage(table, lookup, std::move(*new_item));
  STATOR_TRY(call.meter().Write(change));
  std::optional<Item> attributes = ReturnedAttributes(write, old_item, change.new_item);

  // Append the log record, and then change the trees.
  if (old_item != nullptr || change.new_item != nullptr) STATOR_TRY(commit.Apply());
  return attributes;
}

// The steps of these two are inlined, as in RunGetItem.
[[gnu::flatten]] Result<WriteItemResponse> RunPutItem(Call& call, const PutItemRequest& request) {
  return WriteOneItem(call, WriteKind::kPut, request);
}

[[gnu::flatten]] Result<WriteItemResponse> RunUpdateItem(Call& call,
                                                         const UpdateItemRequest& request) {
  return WriteOneItem(call, WriteKind::kUpdate, request);
}

Result<WriteItemResponse> RunDeleteItem(Call& call, const DeleteItemRequest& request) {
  return WriteOneItem(call, WriteKind::kDelete, request);
}

namespace {

// An item shares its size limit with its entries in the table's local indexes.
bool FitsWithLocalEntries(const Table& table, const Blob& item) {
  const auto indexes = table.secondary_indexes();
  size_t bytes = item.size_bytes();
  if (bytes * (1 + indexes.size()) <= kMaxItemBytes) return true;
  for (const Index& index : indexes) {
    if (index.layout().kind == IndexKind::kLocal && index.KeyOf(item.view())) {
      bytes += index.layout().ProjectedBytes(item);
    }
  }
  return bytes <= kMaxItemBytes;
}

// What can be told of an action without the item: an index key's new value, if it is a constant.
Status BindAction(const expr::Action& action, ItemWrite& write) {
  const std::string_view attribute = expr::AttributeOf(action.path);
  if ((*write.item)[attribute].exists()) return errors::kUpdateOfKey(attribute);
  const bool gives_value = action.verb != expr::Verb::kRemove && action.path.size() == 1;
  if (!gives_value || action.operand.op != expr::Op::kValue) return {};

  write.fault = FaultInIndexedValue(*write.table, attribute,
                                    action.operand.ValueIn(write.expressions.arguments));
  if (!write.fault) return {};
  return write.fault->kind == KeyFault::Kind::kEmpty ? ErrorForUpdatedValue(*write.fault)
                                                     : ErrorForItem(*write.fault);
}

Error FailedCondition(const ItemWrite& write, Error error, const Blob* old_item) {
  if (old_item != nullptr && write.on_failure == ReturnValuesOnConditionCheckFailure::kAllOld) {
    error.item = old_item->Share();
  }
  return error;
}

bool OnlyTakesAway(const expr::Update& update) {
  const auto takes_away = [](const expr::Action& action) {
    return action.verb == expr::Verb::kRemove || action.verb == expr::Verb::kDelete;
  };
  const std::vector<expr::Action>& actions = update.actions();
  return !actions.empty() && std::all_of(actions.begin(), actions.end(), takes_away);
}

// Only what changed is checked: an item that is older than an index may not fit it.
Status CheckUpdatedIndexKeys(const Table& table, const expr::Update& update, const Item& item) {
  for (const expr::Action& action : update.actions()) {
    const std::string_view attribute = expr::AttributeOf(action.path);
    if (!IsIndexKey(table, attribute) || !item[attribute].exists()) continue;
    const std::optional<KeyFault> fault = FaultInIndexedValue(table, attribute, item[attribute]);
    if (fault) return ErrorForUpdatedValue(*fault);
  }
  return {};
}

Result<Item> UpdatedItem(const ItemWrite& write, const Blob* old_item) {
  const Blob& before = old_item != nullptr ? *old_item : *Blob::Of(*write.item);
  if (!write.expressions.update) return before.Share();
  const expr::Update& update = *write.expressions.update;
  // An update makes its item if there is none, unless it has nothing to put in it.
  if (old_item == nullptr && OnlyTakesAway(update)) return Item();
  STATOR_ASSIGN(Item item, update.Apply(before.view(), write.expressions.arguments));

  STATOR_TRY(CheckUpdatedIndexKeys(*write.table, update, item));
  if (!write.table->vector_indexes().empty())
    STATOR_TRY(CheckVectorAttributes(*write.table, *Blob::Of(item), old_item));
  if (!FitsWithLocalEntries(*write.table, *Blob::Of(item))) return errors::kUpdateOutgrowsItem();
  return item;
}

ValueView ViewOrEmpty(const Blob* item) { return item != nullptr ? item->view() : Item().view(); }

}  // namespace

Status CheckWrite(const ItemWrite& write) {
  STATOR_TRY(CheckValues(*write.item));
  const bool fits = !write.has_whole_item() || write.item->size_bytes() <= kMaxItemBytes;
  return fits ? Status() : errors::kItemTooLarge();
}

Status CheckAndCompile(const expr::Parameters& parameters, ItemWrite& write) {
  STATOR_TRY(expr::CheckParameters(parameters));
  if (write.kind != WriteKind::kUpdate && write.return_values != ReturnValues::kNone &&
      write.return_values != ReturnValues::kAllOld) {
    return errors::kOnlyAllOldOrNone();
  }
  // The older validator comes to a key only after the expressions.
  Status values = CheckValues(*write.item, parameters.wording);
  if (parameters.wording == Wording::kCurrent || write.has_whole_item()) STATOR_TRY(values);
  STATOR_TRY(expr::Compile(parameters, write.expressions));
  return values;
}

Status Bind(OperationContext& context, ItemWrite& write) {
  if (write.has_whole_item()) {
    STATOR_TRY(BindWholeItem(context, write));
    if (!write.table->vector_indexes().empty())
      STATOR_TRY(CheckVectorAttributes(*write.table, *Blob::Of(*write.item)));
    const bool fits = FitsWithLocalEntries(*write.table, *Blob::Of(*write.item));
    return fits ? Status() : errors::kItemTooLarge();
  }
  STATOR_TRY(BindKey(context, write));
  if (!write.expressions.update) return {};
  for (const expr::Action& action : write.expressions.update->actions()) {
    STATOR_TRY(BindAction(action, write));
  }
  return CheckPathsAvoidKeys(*write.table, write.expressions);
}

Result<Item> Decide(const ItemWrite& write, const Blob* old_item) {
  const expr::Expressions& expressions = write.expressions;
  if (expressions.update && expressions.update->CarriesTooMuch(expressions.arguments)) {
    return errors::kUpdateOutgrowsItem();
  }
  if (expressions.condition &&
      !expr::Evaluate(*expressions.condition, ViewOrEmpty(old_item), expressions.arguments)) {
    return FailedCondition(write, errors::kConditionFailed(), old_item);
  }
  if (write.kind == WriteKind::kInsert && old_item != nullptr) {
    return FailedCondition(write, errors::kInsertOfExistingItem(), old_item);
  }
  if (write.kind == WriteKind::kUpdate) return UpdatedItem(write, old_item);
  return write.has_whole_item() ? *write.item : Item();
}

std::optional<Item> ReturnedAttributes(const ItemWrite& write, const Blob* old_item,
                                       const Blob* new_item) {
  const expr::Update* update = write.expressions.update;
  Item attributes;
  switch (write.return_values) {
    case ReturnValues::kNone:
      break;
    case ReturnValues::kAllOld:
      attributes = ShareOrEmpty(old_item);
      break;
    case ReturnValues::kAllNew:
      attributes = ShareOrEmpty(new_item);
      break;
    case ReturnValues::kUpdatedOld:
      if (update) attributes = update->Touched(ViewOrEmpty(old_item));
      break;
    case ReturnValues::kUpdatedNew:
      if (update) attributes = update->Touched(ViewOrEmpty(new_item));
      break;
  }
  return attributes.empty() ? std::nullopt : std::optional(std::move(attributes));
}

}  // namespace stator
