#include <utility>

#include "core/errors/partiql_errors.h"
#include "core/try.h"
#include "engine/control/serve.h"
#include "engine/partiql/item_statement.h"
#include "engine/partiql/select.h"
#include "stator/database.h"

namespace stator {
namespace {

constexpr size_t kMaxNextTokenLength = 32'768;

Status CheckExecuteStatementShape(const ExecuteStatementRequest& request) {
  Constraints constraints;
  ConstrainStatement(constraints, "statement", request.statement);
  constraints.Range("limit", request.limit, 1, Constraints::kLargestInteger);
  if (request.next_token) {
    constraints.Length("nextToken", *request.next_token, 1, kMaxNextTokenLength);
  }
  return constraints.status();
}

Result<ExecuteStatementResponse> RunWriteStatement(Visit& visit, Statement statement,
                                                   const ExecuteStatementRequest& request,
                                                   Meter& meter) {
  if (statement.kind == StatementKind::kExists) return errors::kExistsOutsideTransaction();
  if (request.next_token) return errors::kForeignNextToken();
  STATOR_ASSIGN(const Table* table, LookUpSource(visit, statement));
  ItemStatement target(std::move(statement));
  STATOR_ASSIGN(ItemWrite write,
                target.ToWrite(*table, request.return_values_on_condition_check_failure));
  STATOR_TRY(Bind(visit, write));
  STATOR_ASSIGN(std::optional<Item> returned, Perform(visit, write, meter));

  ExecuteStatementResponse response{.consumed_capacity = meter.Consumed()};
  if (returned) response.items.push_back(std::move(*returned));
  return response;
}

}  // namespace

Result<ExecuteStatementResponse> Database::ExecuteStatement(
    const ExecuteStatementRequest& request) {
  STATOR_TRY(CheckExecuteStatementShape(request));
  STATOR_ASSIGN(Statement statement, PrepareStatement(request.statement, request.parameters));
  const auto run = statement.kind == StatementKind::kSelect ? RunSelect : RunWriteStatement;
  return Serve(*engine_, "ExecuteStatement", request, [&](Visit& visit) {
    Meter meter(*engine_, request.return_consumed_capacity);
    return run(visit, std::move(statement), request, meter);
  });
}

}  // namespace stator
