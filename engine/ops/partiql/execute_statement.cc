#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/measure.h"
#include "core/packed.h"
#include "core/packer.h"
#include "core/try.h"
#include "engine/errors/partiql_errors.h"
#include "engine/errors/query_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/items/query.h"
#include "engine/ops/items/search_vectors.h"
#include "engine/ops/partiql/key_reads.h"
#include "engine/ops/partiql/statement.h"
#include "engine/ops/table_definition.h"
#include "engine/ops/tables/throughput.h"
#include "index/index_layout.h"
#include "stator/database.h"
#include "stator/error.h"
#include "stator/item.h"
#include "stator/partiql_requests.h"

namespace stator {

// Where a SELECT stopped. The server keeps nothing: the same statement plans the same reads again,
// so the token need only say which of them comes next, and after what key.
//
//   fingerprint of the request . number of the read . key attribute, in base 64 . ...

namespace {

struct Bookmark {
  size_t read{};
  std::optional<Item> after{};
};

// Numbers travel as decimals, so that a forged one is parsed and never taken for packed.
std::optional<Item> DecodeStartKey(std::span<const std::string> fields, const IndexLayout& layout) {
  if (fields.size() != layout.key.size()) return std::nullopt;
  Packer packer;
  for (size_t i = 0; i < fields.size(); ++i) {
    std::string bytes;
    if (!absl::WebSafeBase64Unescape(fields[i], &bytes)) return std::nullopt;
    packer.AddName(layout.key[i].name);
    if (layout.key[i].type == Type::kNumber) {
      packer.AddNumber(bytes);
    } else {
      packer.Add(Packed::View(layout.key[i].type, bytes));
    }
  }
  Item key = packer.FinishItem();
  return CheckValues(key).ok() ? std::optional(std::move(key)) : std::nullopt;
}

std::string EncodeNextToken(uint64_t fingerprint, const Bookmark& bookmark,
                            const IndexLayout& layout) {
  std::string token = absl::StrCat(fingerprint, ".", bookmark.read);
  if (!bookmark.after) return token;
  for (const KeyAttribute& attribute : layout.key) {
    const ValueView value = (*bookmark.after)[attribute.name];
    const std::string bytes =
        attribute.type == Type::kNumber ? value.AsNumber() : std::string(Payload(value));
    absl::StrAppend(&token, ".", absl::WebSafeBase64Escape(bytes));
  }
  return token;
}

// The token comes from a client, and may be anything.
Result<Bookmark> DecodeNextToken(std::string_view token, uint64_t fingerprint,
                                 const IndexLayout& layout) {
  const std::vector<std::string> fields = absl::StrSplit(std::string(token), '.');
  uint64_t issued_for = 0;
  Bookmark bookmark;
  if (fields.size() < 2 || !absl::SimpleAtoi(fields[0], &issued_for) ||
      !absl::SimpleAtoi(fields[1], &bookmark.read)) {
    return errors::kBadNextToken();
  }
  if (issued_for != fingerprint) return errors::kForeignNextToken();
  if (fields.size() == 2) return bookmark;
  bookmark.after = DecodeStartKey(std::span(fields).subspan(2), layout);
  if (!bookmark.after) return errors::kBadNextToken();
  return bookmark;
}

struct SelectPlan {
  const IndexLayout* layout{};
  // What all the reads have in common.
  PageRead page{};
  // The key condition of each, in order. A scan has none, and one read for each segment.
  std::vector<std::optional<expr::KeyCondition>> reads{};
};

Result<const Index*> SourceIndex(const Table& table, const Statement& select, bool consistent) {
  if (!select.index) return &table.primary();
  const Index* index = table.FindIndex(*select.index);
  if (index == nullptr)
    return NotAnIndexToRead(table, *select.index, "Scan", errors::kNoSuchSourceIndex());
  if (index->building()) return errors::kIndexIsBackfilling(*select.index);
  if (consistent && index->layout().kind == IndexKind::kGlobal) {
    return errors::kConsistentSelectOfGlobalIndex();
  }
  return index;
}

// A new on-demand table has this many partitions, and a SELECT that scans it pays for a read of
// each.
constexpr int64_t kOnDemandPartitions = 4;

Status PlanReads(const Statement& select, const Table& table, const Index& index,
                 SelectPlan& plan) {
  std::optional<std::vector<KeyRead>> reads;
  if (select.where && FixesPartition(*select.where, index.layout())) {
    STATOR_ASSIGN(reads, PlanKeyReads(*select.where, index));
  }
  if (!reads) {
    const bool on_demand =
        BillingModeOf(table.definition().description) == BillingMode::kPayPerRequest;
    plan.page.total_segments = on_demand && !select.index ? kOnDemandPartitions : 1;
    plan.reads.resize(plan.page.total_segments);
    if (select.order_by.empty()) return {};
    return select.where ? errors::kOrderOfScan() : errors::kOrderWithoutWhere();
  }
  STATOR_ASSIGN(plan.page.direction, OrderKeyReads(select.order_by, index.layout(), *reads));
  for (KeyRead& read : *reads) plan.reads.emplace_back(std::move(read.terms));
  return {};
}

// An index must be told which attributes are wanted, since it may not hold them.
Result<expr::Projection> AttributesOfColumns(const Statement& select) {
  std::vector<expr::Path> paths;
  paths.reserve(select.columns.size());
  for (const auto& column : select.columns) {
    paths.push_back(expr::PathTo(expr::AttributeOf(column.path)));
  }
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return expr::Projection::Of(std::move(paths));
}

// Takes the statement's WHERE clause, for the filter.
Result<SelectPlan> PlanSelect(OperationContext& context, Statement& select, bool consistent) {
  STATOR_ASSIGN(const Table* table, LookUpSource(context, select));
  STATOR_ASSIGN(const Index* index, SourceIndex(*table, select, consistent));
  SelectPlan plan{.layout = &index->layout(),
                  .page = {.table_name = select.table,
                           .index_name = select.index,
                           .consistent = consistent,
                           .is_statement = true}};
  STATOR_TRY(PlanReads(select, *table, *index, plan));
  auto trees = std::make_shared<expr::Trees>();
  trees->filter = std::move(select.where);
  if (select.index && !select.columns.empty()) {
    STATOR_ASSIGN(trees->projection, AttributesOfColumns(select));
  }
  plan.page.expressions.Use(std::move(trees));
  return plan;
}

// Reads on from `bookmark` until the page is full or the reads are over, and moves it along.
Result<ExecuteStatementResponse> ReadOn(Call& call, SelectPlan& plan, Bookmark& bookmark) {
  PageRead& read = plan.page;
  ExecuteStatementResponse response;
  while (bookmark.read < plan.reads.size() && read.limit != 0 &&
         read.bytes_before < kMaxPageBytes) {
    read.expressions.key_condition = plan.reads[bookmark.read];
    read.start_key = bookmark.after ? &*bookmark.after : nullptr;
    read.segment = read.expressions.key_condition ? 0 : static_cast<int64_t>(bookmark.read);
    read.is_free_if_empty = bookmark.after && bookmark.read + 1 < plan.reads.size();
    STATOR_TRY(Bind(call.context(), read));
    STATOR_ASSIGN(Page page, Perform(call, read));
    response.scanned_count += page.scanned_count;
    for (Item& item : page.items) response.items.push_back(std::move(item));
    if (page.last_evaluated_key) {
      bookmark.after = std::move(page.last_evaluated_key);
      break;
    }
    bookmark = {.read = bookmark.read + 1};
    if (read.limit) *read.limit -= page.scanned_count;
  }
  return response;
}

uint64_t FingerprintOf(const ExecuteStatementRequest& request) {
  Fingerprint fingerprint;
  AddStatement(request.statement, request.parameters, fingerprint);
  return fingerprint.value();
}

// One page of a SELECT, which is `request`'s statement.
Result<ExecuteStatementResponse> RunSelect(Call& call, Statement select,
                                           const ExecuteStatementRequest& request) {
  STATOR_ASSIGN(SelectPlan plan, PlanSelect(call.context(), select, request.consistent_read));
  plan.page.limit = request.limit;
  Bookmark bookmark;
  if (request.next_token) {
    STATOR_ASSIGN(bookmark,
                  DecodeNextToken(*request.next_token, FingerprintOf(request), *plan.layout));
    if (bookmark.read >= plan.reads.size()) return errors::kBadNextToken();
  }

  STATOR_ASSIGN(ExecuteStatementResponse response, ReadOn(call, plan, bookmark));
  if (!select.columns.empty()) {
    for (Item& item : response.items) item = SelectColumns(select.columns, item);
  }
  if (bookmark.read < plan.reads.size()) {
    response.next_token = EncodeNextToken(FingerprintOf(request), bookmark, *plan.layout);
    response.last_evaluated_key = std::move(bookmark.after);
  }
  response.consumed_capacity = call.meter().Consumed();
  return response;
}

constexpr size_t kMaxNextTokenLength = 32'768;

Result<ExecuteStatementResponse> RunWriteStatement(Call& call, Statement statement,
                                                   const ExecuteStatementRequest& request) {
  if (statement.kind == StatementKind::kExists) return errors::kExistsOutsideTransaction();
  if (request.next_token) return errors::kForeignNextToken();
  STATOR_ASSIGN(const Table* table, LookUpSource(call.context(), statement));
  ItemStatement target(std::move(statement));
  STATOR_ASSIGN(ItemWrite write,
                target.ToWrite(*table, request.return_values_on_condition_check_failure));
  STATOR_TRY(Bind(call.context(), write));
  STATOR_ASSIGN(std::optional<Item> returned, Perform(call, write));

  ExecuteStatementResponse response{.consumed_capacity = call.meter().Consumed()};
  if (returned) response.items.push_back(std::move(*returned));
  return response;
}

}  // namespace

void Constrain(const ExecuteStatementRequest& request, Constraints& constraints) {
  ConstrainStatement(constraints, "statement", request.statement);
  constraints.Range("limit", request.limit, 1);
  if (request.next_token) {
    constraints.Length("nextToken", *request.next_token, 1, kMaxNextTokenLength);
  }
}

Result<ExecuteStatementResponse> RunExecuteStatement(Call& call,
                                                     const ExecuteStatementRequest& request) {
  STATOR_TRY(CheckConstraints(request));
  STATOR_ASSIGN(Statement statement, PrepareStatement(request.statement, request.parameters));
  const auto run = statement.kind == StatementKind::kSelect ? RunSelect : RunWriteStatement;
  STATOR_TRY(call.Enter());
  return run(call, std::move(statement), request);
}

}  // namespace stator
