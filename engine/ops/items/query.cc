#include "engine/ops/items/query.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/measure.h"
#include "core/try.h"
#include "engine/errors/constraint_errors.h"
#include "engine/errors/query_errors.h"
#include "engine/expr/condition.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/items/item_target.h"
#include "engine/ops/items/key_terms.h"
#include "engine/ops/items/search_vectors.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/transition.h"

namespace stator {

namespace {

Result<const Index*> IndexToRead(const OperationContext& context, const Table& table,
                                 const PageRead& read) {
  if (!read.index_name) return &table.primary();
  const Index* index = table.FindIndex(*read.index_name);
  if (index == nullptr) {
    return NotAnIndexToRead(table, *read.index_name,
                            read.expressions.key_condition ? "Query" : "Scan",
                            errors::kNoIndexToRead(*read.index_name));
  }
  if (IsBeingCreated(context, table, *index)) return errors::kIndexIsBackfilling(*read.index_name);
  if (read.consistent && index->layout().kind == IndexKind::kGlobal) {
    return errors::kConsistentReadOfGlobalIndex();
  }
  return index;
}

Result<Key> StartKey(const Index& index, const PageRead& read) {
  const ValueView start = read.start_key->view();
  const std::optional<KeyFault> fault = FaultInKey(index.layout(), start);
  if (!fault) return index.KeyOf(start).value();
  const bool wrong_attributes =
      fault->kind == KeyFault::Kind::kMissing || fault->kind == KeyFault::Kind::kExtraAttribute;
  const bool scans_table = !read.expressions.key_condition && !read.index_name;
  if (wrong_attributes && !scans_table) return errors::kBadStartKey();
  return errors::kBadStartKeyBecause(ErrorForKey(*fault).message);
}

// Whether no key of a query's range can follow that of `item`. Only a table's own keys are unique,
// so in an index one always might.
bool EndsRange(const PageRead& read, const KeyRange& range, ValueView item) {
  const IndexLayout& layout = read.index->layout();
  if (read.index_name) return false;
  if (layout.sort_count == 0) return true;
  const bool forward = read.direction == Direction::kForward;
  if (forward ? !range.high : range.low.empty()) return false;
  const std::string_view sort = Payload(item[layout.key[1].name]);
  return forward ? range.high == KeyAfter(sort) : range.low == sort;
}

// A start key must be in the range, and not at its end. DynamoDB has four ways to say that it is
// not.
Status CheckQueryStart(const PageRead& read, const Key& start) {
  const IndexLayout& layout = read.index->layout();
  const expr::KeyCondition& terms = *read.expressions.key_condition;
  const auto tests_sort_by = [&](expr::Op op) {
    return std::any_of(terms.begin(), terms.end(), [&](const expr::KeyTerm& term) {
      return term.op == op && term.attribute != layout.key[0].name;
    });
  };
  if (!read.range.Contains(start.sort)) return errors::kStartKeyOutOfRange();
  const bool is_last = EndsRange(read, read.range, read.start_key->view());
  if (is_last && layout.sort_count == 0) return errors::kStartKeyIsOnlyKey();
  if (is_last && tests_sort_by(expr::Op::kBeginsWith)) return errors::kStartKeyOutsideQuery();
  if (is_last && !tests_sort_by(expr::Op::kEqual)) return errors::kStartKeyOutOfRange();
  if (start.partition != read.partition->partition) {
    const bool has_sort_term = terms.size() > layout.partition_count;
    return has_sort_term ? errors::kQueryCannotRestart() : errors::kStartKeyOutsideQuery();
  }
  return is_last ? errors::kStartKeyIsOnlyKey() : Status();
}

Status ChooseRange(const std::optional<Key>& start, PageRead& read) {
  STATOR_TRY(MatchKeyTerms(*read.index, *read.expressions.key_condition, read.partition.emplace(),
                           read.range));
  if (!start) return {};
  STATOR_TRY(CheckQueryStart(read, *start));
  read.range = RangeAfter(std::move(read.range), start->sort, read.direction);
  return {};
}

Status ChooseHashes(const std::optional<Key>& start, PageRead& read) {
  read.hashes = HashRange::Segment(read.segment, read.total_segments);
  if (start && !read.hashes.Contains(start->hash)) {
    return errors::kStartKeyInOtherSegment(read.total_segments, read.segment);
  }
  read.after = start;
  return {};
}

// A list, for an error, of those of some attributes that an index does not project.
std::string Unprojected(const IndexLayout& layout, std::span<const std::string_view> attributes) {
  std::string list;
  for (const std::string_view name : attributes) {
    if (!layout.Projects(name)) list.append(list.empty() ? "" : ", ").append(name);
  }
  return list;
}

// Checks that the index holds what the read needs. Only a local index can fetch more from the
// table, and it does that for what is shown, never for a filter alone.
Status PlanFetches(PageRead& read) {
  const IndexLayout& layout = read.index->layout();
  read.fetches = read.filters_projection = false;
  if (!layout.projected) return {};
  const expr::Expressions& expressions = read.expressions;
  const std::string shown =
      expressions.projection ? Unprojected(layout, expressions.projection->attributes()) : "";
  const bool wants_all = read.select == Select::kAllAttributes;
  if (layout.kind == IndexKind::kGlobal) {
    if (wants_all) return errors::kSelectAllFromPartialIndex(layout.name);
    if (!shown.empty()) return errors::kAttributesNotProjected(layout.name, shown);
  }
  read.fetches = wants_all || !shown.empty();
  if (!expressions.filter) return {};

  std::vector<std::string_view> attributes;
  expr::ForEachPath(*expressions.filter, [&](const expr::Path& path) {
    const std::string_view name = expr::AttributeOf(path);
    const bool is_repeat =
        read.is_statement && std::count(attributes.begin(), attributes.end(), name) != 0;
    if (!is_repeat) attributes.push_back(name);
  });
  const std::string tested = Unprojected(layout, attributes);
  if (tested.empty()) return {};
  const bool is_choice = read.is_statement && expressions.filter->op == expr::Op::kOr;
  if (expressions.key_condition && !is_choice)
    return errors::kFilterAttributesNotProjected(layout.name, tested);
  // Any other filter takes them for missing, unless a Scan has the whole item anyway.
  read.filters_projection =
      layout.kind == IndexKind::kLocal && (!read.fetches || read.is_statement);
  return {};
}

constexpr int64_t kMaxSegments = 1'000'000;

std::string_view SelectionInWords(Select select) {
  if (select == Select::kCount) return "only the Count";
  return select == Select::kAllAttributes ? "ALL_ATTRIBUTES" : "ALL_PROJECTED_ATTRIBUTES";
}

template <typename Request>
Status CheckSelect(const Request& request) {
  if (!request.select) return {};
  const bool has_projection = request.projection_expression || request.attributes_to_get;
  if (request.select == Select::kSpecificAttributes) {
    return has_projection ? Status() : errors::kSelectNeedsProjection();
  }
  if (has_projection) {
    return errors::kSelectForbidsProjection(
        request.projection_expression ? "ProjectionExpression" : "AttributesToGet",
        SelectionInWords(*request.select));
  }
  if (request.select == Select::kAllProjectedAttributes && !request.index_name) {
    return errors::kSelectNeedsIndex();
  }
  return {};
}

Status CheckSegment(const ScanRequest& scan) {
  if (scan.segment && !scan.total_segments) return errors::kSegmentWithoutTotal();
  if (!scan.total_segments) return {};
  if (!scan.segment) return errors::kTotalWithoutSegment();
  if (*scan.segment < *scan.total_segments) return {};
  return errors::kSegmentBeyondTotal(*scan.segment, *scan.total_segments);
}

template <typename Request>
Status ParseSharedMembers(const Request& from, PageRead& read) {
  read.table_name = from.table_name;
  read.index_name = from.index_name;
  read.select = from.select;
  read.limit = from.limit;
  read.consistent = from.consistent_read;
  if (from.exclusive_start_key) {
    read.start_key = &*from.exclusive_start_key;
    Status values = CheckValues(*read.start_key, kWordingOf<Request>);
    if (!values.ok() && kWordingOf<Request> == Wording::kCurrent) return values;
    if (!values.ok()) return errors::kBadStartKeyBecause(values.error().message);
  }
  return expr::Compile(expr::ParametersOf(from), read.expressions);
}

}  // namespace

void Constrain(const ScanRequest& request, Constraints& constraints) {
  if (request.index_name) constraints.Name("indexName", *request.index_name);
  constraints.Range("totalSegments", request.total_segments, 1, kMaxSegments);
  constraints.Range("segment", request.segment, 0, kMaxSegments - 1);
  constraints.Range("limit", request.limit, 1, Constraints::kLargestInteger);
}

// AWS words the same faults differently for Query and for Scan. These two follow it.

Status ParseRead(const QueryRequest& query, PageRead& read) {
  STATOR_TRY(CheckItemTableName(query.table_name));
  Constraints constraints;
  if (query.index_name) constraints.Name("indexName", *query.index_name);
  if (query.limit && *query.limit < 1) {
    constraints.Violation("Limit", std::nullopt, errors::kRuleAtLeast(1).message);
  } else {
    constraints.Range("limit", query.limit, 1, Constraints::kLargestInteger);
  }
  STATOR_TRY(constraints.status());

  STATOR_TRY(expr::CheckParameters(expr::ParametersOf(query)));
  if (const Status select = CheckSelect(query); !select.ok()) {
    return errors::kOneViolation(select.error().message);
  }
  if (!query.key_condition_expression && query.key_conditions.empty()) {
    return errors::kQueryWithoutKeyCondition();
  }
  read.direction = query.scan_index_forward ? Direction::kForward : Direction::kBackward;
  return ParseSharedMembers(query, read);
}

Status ParseRead(const ScanRequest& scan, PageRead& read) {
  STATOR_TRY(CheckItemTableName(scan.table_name));
  STATOR_TRY(CheckConstraints(scan));

  STATOR_TRY(expr::CheckParameters(expr::ParametersOf(scan)));
  STATOR_TRY(CheckSelect(scan));
  STATOR_TRY(CheckSegment(scan));
  read.segment = scan.segment.value_or(0);
  read.total_segments = scan.total_segments.value_or(1);
  return ParseSharedMembers(scan, read);
}

Status Bind(OperationContext& context, PageRead& read) {
  STATOR_ASSIGN(read.table, LookUpTable(context, read.table_name));
  STATOR_ASSIGN(read.index, IndexToRead(context, *read.table, read));
  std::optional<Key> start;
  if (read.start_key != nullptr) {
    STATOR_ASSIGN(start, StartKey(*read.index, read));
  }
  STATOR_TRY(read.expressions.key_condition ? ChooseRange(start, read) : ChooseHashes(start, read));
  STATOR_TRY(CheckPathsAvoidKeys(*read.table, read.expressions));
  return PlanFetches(read);
}

Status BindQuery(OperationContext& context, const QueryRequest& query, PageRead& read) {
  STATOR_TRY(Bind(context, read));
  if (!read.expressions.filter) return {};

  const IndexLayout& layout = read.index->layout();
  for (size_t i = 0; i < layout.partition_count + layout.sort_count; ++i) {
    const std::string& key = layout.key[i].name;
    bool is_named = false;
    expr::ForEachPath(*read.expressions.filter,
                      [&](const expr::Path& path) { is_named |= expr::AttributeOf(path) == key; });
    if (!is_named) continue;
    return errors::kFilterOnKey(query.filter_expression ? "Filter Expression" : "QueryFilter", key);
  }
  return {};
}

PageBuilder::PageBuilder(const PageRead& read)
    : read_(read),
      limit_(read.limit.value_or(INT64_MAX)),
      takes_entries_as_they_are_(!read.expressions.filter && !read.expressions.projection &&
                                 read.select != Select::kCount &&
                                 read.index->layout().kind != IndexKind::kLocal) {
  constexpr int64_t kUsualPageItems = 64;
  if (read.select == Select::kCount) return;
  page_.items.reserve(std::min(read.limit.value_or(kUsualPageItems), kUsualPageItems));
}

bool PageBuilder::Add(const Blob& entry) {
  if (takes_entries_as_they_are_) {
    bytes_ += entry.size_bytes();
    ++page_.count;
    page_.items.push_back(entry.Share());
  } else {
    Examine(entry);
  }
  const bool is_full = ++page_.scanned_count == limit_ ||
                       read_.bytes_before + bytes_ + fetched_bytes_ >= kMaxPageBytes;
  if (is_full) EndAt(entry);
  return !is_full;
}

void PageBuilder::Examine(const Blob& entry) {
  const IndexLayout& layout = read_.index->layout();
  // An entry that holds more than its index shows is charged for what is shown.
  bytes_ += layout.EntryBytes(entry);
  if (read_.fetches) fetched_bytes_ += WholeReadSteps(entry.size_bytes());
  if (!Passes(entry)) return;
  ++page_.count;
  if (read_.select != Select::kCount) page_.items.push_back(Shown(entry));
}

void PageBuilder::EndAt(const Blob& entry) {
  const bool is_last = read_.partition && EndsRange(read_, read_.range, entry.view());
  if (!is_last) page_.last_evaluated_key = read_.index->layout().KeyItem(entry);
}

bool PageBuilder::Passes(const Blob& entry) const {
  const expr::Expressions& expressions = read_.expressions;
  if (!expressions.filter) return true;
  const Item projected = read_.filters_projection ? read_.index->layout().Project(entry) : Item();
  return expr::Evaluate(*expressions.filter, projected.empty() ? entry.view() : projected.view(),
                        expressions.arguments);
}

Item PageBuilder::Shown(const Blob& entry) const {
  const expr::Projection* projection = read_.expressions.projection;
  if (projection) return projection->Project(entry.view());
  const IndexLayout& layout = read_.index->layout();
  const bool holds_too_much =
      layout.kind == IndexKind::kLocal && read_.select != Select::kAllAttributes;
  return holds_too_much ? layout.Project(entry) : entry.Share();
}

Result<Page> Perform(Call& call, PageRead& read) {
  Meter& meter = call.meter();
  PageBuilder builder(read);
  Item first;
  const auto add = [&](const Blob& entry) {
    if (meter.active() && first.empty()) first = entry.Share();
    return builder.Add(entry);
  };
  const Table& seen = call.AsSeen(*read.table, read.consistent);
  const Index& index = seen.all_indexes()[read.index - read.table->all_indexes().data()];
  if (read.partition) {
    call.context().Query(index, read.partition->view().partition, read.range, read.direction, add,
                         read.limit.value_or(Cursor::kAll));
  } else {
    call.context().Scan(index, read.hashes, read.after, add);
  }

  PageExtent extent{.start = {{read.hashes.first}},
                    .bytes = builder.bytes(),
                    .fetched_bytes = builder.fetched_bytes(),
                    .consistent = read.consistent,
                    .is_scan = !read.partition};
  const std::optional<Key> first_key =
      first.empty() ? std::nullopt : read.index->KeyOf(first.view());
  if (const std::optional<Key>& key = first_key ? first_key : read.partition) {
    extent.start = key->view();
  }
  read.bytes_before += extent.bytes + extent.fetched_bytes;
  Page page = std::move(builder).Finish();
  if (page.scanned_count > 0 || !read.is_free_if_empty) {
    STATOR_TRY(meter.ReadPage(*read.table, *read.index, extent));
  }
  page.consumed_capacity = meter.Consumed();
  return page;
}

Result<Page> RunQuery(Call& call, const QueryRequest& request) {
  PageRead read;
  STATOR_TRY(ParseRead(request, read));
  STATOR_TRY(call.Enter());
  STATOR_TRY(BindQuery(call.context(), request, read));
  return Perform(call, read);
}

Result<Page> RunScan(Call& call, const ScanRequest& request) {
  PageRead read;
  STATOR_TRY(ParseRead(request, read));
  STATOR_TRY(call.Enter());
  STATOR_TRY(Bind(call.context(), read));
  return Perform(call, read);
}

}  // namespace stator
