// The public Transaction: DynamoDB's requests, checked and decided as ever, but reading from and
// writing to an OptimisticTransaction.

#include "stator/transaction.h"

#include <array>
#include <functional>
#include <type_traits>

#include "engine/errors/item_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/engine.h"
#include "engine/ops/items/get_item.h"
#include "engine/ops/items/item_write.h"
#include "engine/ops/items/query.h"
#include "engine/ops/table_lookup.h"
#include "txn/optimistic_transaction.h"

namespace stator {

struct Transaction::State {
  // Each step takes the catalog latch for itself, so an open transaction keeps nobody waiting.
  // `table` is the one that the step will look up, if any.
  template <typename Step>
  std::invoke_result_t<Step, OperationContext&> Run(std::string_view table, const Step& step) {
    return Execute(*engine, {"Transaction"}, [&](Call& call) -> decltype(step(call.context())) {
      STATOR_TRY(call.Enter());
      OperationContext& context = call.context();
      context.CatchUpOnEach(std::array{table}, [&](auto name) { FindUserTable(context, name); });
      STATOR_TRY(optimistic.Resume(context));
      return step(context);
    });
  }

  Status Validate() {
    return Run({}, [&](OperationContext& context) { return optimistic.Validate(context); });
  }

  template <typename Request>
  Result<WriteItemResponse> Write(WriteKind kind, const Request& request);

  Engine* engine{};
  OptimisticTransaction optimistic{};
};

namespace {

// What every call checks first. DynamoDB has no such transaction, so it has no price for one.
template <typename Request>
Status CheckTransactionCall(bool is_open, const Request& request) {
  if (!is_open) return errors::kTransactionOver();
  if (request.return_consumed_capacity != ReturnConsumedCapacity::kNone) {
    return errors::kNotMeteredInTransaction("ReturnConsumedCapacity");
  }
  if constexpr (requires { request.return_item_collection_metrics; }) {
    if (request.return_item_collection_metrics != ReturnItemCollectionMetrics::kNone) {
      return errors::kNotMeteredInTransaction("ReturnItemCollectionMetrics");
    }
  }
  return CheckItemTableName(request.table_name);
}

}  // namespace

template <typename Request>
Result<WriteItemResponse> Transaction::State::Write(WriteKind kind, const Request& request) {
  ItemWrite write;
  STATOR_TRY(ParseWrite(kind, request, write));
  return Run(request.table_name, [&](OperationContext& context) -> Result<WriteItemResponse> {
    STATOR_TRY(Bind(context, write));
    const Blob* old_item = optimistic.Read(context, *write.table, write.key);
    Result<Item> new_item = Decide(write, old_item);
    if (!new_item.ok()) {
      // A condition that failed on stale data has not really failed.
      STATOR_TRY(optimistic.Validate(context));
      return new_item.status();
    }
    WriteItemResponse response{ReturnedAttributes(write, old_item, Blob::Of(*new_item))};
    optimistic.Write(context, *write.table, write.key, std::move(*new_item));
    return response;
  });
}

Transaction::Transaction(std::unique_ptr<State> state) : state_(std::move(state)) {}
Transaction::Transaction(Transaction&& other) noexcept = default;
Transaction& Transaction::operator=(Transaction&& other) noexcept = default;
Transaction::~Transaction() = default;

Result<GetItemResponse> Transaction::GetItem(const GetItemRequest& request) {
  STATOR_TRY(CheckTransactionCall(state_ != nullptr, request));
  ItemRead read;
  STATOR_TRY(ParseRead(request, read));
  return state_->Run(request.table_name, [&](OperationContext& context) -> Result<GetItemResponse> {
    STATOR_TRY(Bind(context, read));
    const Blob* found = state_->optimistic.Read(context, *read.table, read.key);
    return GetItemResponse{ShownToReader(read.expressions, ShareOrEmpty(found))};
  });
}

Result<Page> Transaction::Query(const QueryRequest& request) {
  STATOR_TRY(CheckTransactionCall(state_ != nullptr, request));
  PageRead read;
  STATOR_TRY(ParseRead(request, read));
  return state_->Run(request.table_name, [&](OperationContext& context) -> Result<Page> {
    STATOR_TRY(BindQuery(context, request, read));
    PageBuilder builder(read);
    state_->optimistic.Query(context, *read.table, *read.index, read.partition->view().partition,
                             read.range, read.direction,
                             [&](const Blob& entry) { return builder.Add(entry); });
    return std::move(builder).Finish();
  });
}

Result<WriteItemResponse> Transaction::PutItem(const PutItemRequest& request) {
  STATOR_TRY(CheckTransactionCall(state_ != nullptr, request));
  return state_->Write(WriteKind::kPut, request);
}

Result<WriteItemResponse> Transaction::UpdateItem(const UpdateItemRequest& request) {
  STATOR_TRY(CheckTransactionCall(state_ != nullptr, request));
  return state_->Write(WriteKind::kUpdate, request);
}

Result<WriteItemResponse> Transaction::DeleteItem(const DeleteItemRequest& request) {
  STATOR_TRY(CheckTransactionCall(state_ != nullptr, request));
  return state_->Write(WriteKind::kDelete, request);
}

Status Transaction::Commit() {
  const std::unique_ptr<State> state = std::move(state_);
  if (state == nullptr) return errors::kTransactionOver();
  const ProcessGuard::Scope scope(state->engine->store->process_guard());
  STATOR_TRY(scope.Check());
  // BeforeCommit must find the transaction's tables caught up.
  const std::optional<Timestamp> due = state->engine->store->BeforeOperation();
  if (due) STATOR_TRY(state->Run({}, [](OperationContext&) { return Status(); }));
  state->engine->hooks->BeforeCommit(due);
  return state->Run(
      {}, [&](OperationContext& context) { return state->optimistic.TryCommit(context); });
}

Transaction Database::Begin() {
  return Transaction(std::make_unique<Transaction::State>(Transaction::State{engine_.get()}));
}

Status Database::RunTransaction(const std::function<Status(Transaction&)>& body, int max_attempts) {
  if (max_attempts < 1) return errors::kNoAttemptsAllowed(max_attempts);
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  STATOR_TRY(scope.Check());
  constexpr int kUnguardedRetries = 2;
  Store& store = *engine_->store;
  StarvationGuard::Claim claim(
      store.starvation_guard(),
      store.concurrency() == Concurrency::kLocking ? 0 : kUnguardedRetries);
  for (int attempt = 1;; ++attempt) {
    Transaction transaction = Begin();
    Status outcome = body(transaction);
    uint64_t tables = ~uint64_t{0};
    if (transaction.state_ != nullptr) {  // Or `body` has committed it.
      tables = transaction.state_->optimistic.table_bits();
      // An error that came of reading inconsistent data is only a conflict.
      const Status settled = outcome.ok() ? transaction.Commit() : transaction.state_->Validate();
      if (!settled.ok()) outcome = settled;
    }
    const bool lost = !outcome.ok() && outcome.error().code == ErrorCode::kTransactionConflict;
    if (lost) store.CountAbort();
    if (!lost || attempt == max_attempts) return outcome;
    claim.Lost(tables);
  }
}

}  // namespace stator
