#pragma once

// The way into this folder: from a request to its checked expressions.
//
//   const expr::Parameters parameters = expr::ParametersOf(request);
//   STATOR_TRY(expr::CheckParameters(parameters));
//   ...                                      // DynamoDB checks the request's key or item here.
//   STATOR_TRY(expr::Compile(parameters, expressions));
//
// Programs send a few expressions again and again with other values. So a tree has slots in place
// of values, and a cache lets one parse serve many calls.
//
// The legacy parameters give the same trees as expressions do, so the engine never sees them.

#include <absl/container/inlined_vector.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/errors/wording.h"
#include "engine/expr/ast.h"
#include "engine/expr/condition.h"
#include "engine/expr/projection.h"
#include "engine/expr/update.h"
#include "stator/error.h"
#include "stator/item.h"
#include "stator/request_parts.h"

namespace stator::expr {

template <typename T>
bool IsGiven(const std::optional<T>* member) {
  return member != nullptr && member->has_value();
}

template <typename Collection>
bool IsGiven(const Collection* member) {
  return member != nullptr && !member->empty();
}

[[gnu::always_inline]] inline bool AnyGiven(const auto*... members) {
  return (IsGiven(members) || ...);
}

// Points to a request's members. Null stands for a member that the operation does not have.
struct Parameters {
  const std::optional<std::string>* projection_expression{};
  const std::optional<std::string>* update_expression{};
  const std::optional<std::string>* condition_expression{};
  const std::optional<std::string>* filter_expression{};
  const std::optional<std::string>* key_condition_expression{};
  const ExpressionAttributeNames* names{};
  const Item* values{};

  const std::optional<std::vector<std::string>>* attributes_to_get{};
  const std::map<std::string, AttributeValueUpdate>* attribute_updates{};
  const std::map<std::string, ExpectedAttributeValue>* expected{};
  const std::map<std::string, Condition>* query_filter{};
  const std::map<std::string, Condition>* scan_filter{};
  const std::map<std::string, Condition>* key_conditions{};
  const std::optional<ConditionalOperator>* conditional_operator{};

  Wording wording{};

  [[gnu::always_inline]] bool has_legacy() const {
    return AnyGiven(attributes_to_get, attribute_updates, expected, query_filter, scan_filter,
                    key_conditions, conditional_operator);
  }
  // Whether the request gives none of them, as most reads and writes by key do not.
  [[gnu::always_inline]] bool empty() const {
    return !AnyGiven(projection_expression, update_expression, condition_expression,
                     filter_expression, key_condition_expression, names, values) &&
           !has_legacy();
  }
};

// What a request's expressions or legacy parameters, or a PartiQL statement, mean.
struct Trees {
  std::optional<Projection> projection;
  std::optional<Update> update;
  std::optional<Node> condition;
  std::optional<Node> filter;
};

using ArgumentList = absl::InlinedVector<ValueView, 4>;

// The trees of one call, and the values for their slots. The values are views into the request,
// which must outlive them.
struct Expressions {
  // NOLINTNEXTLINE(modernize-use-equals-default): GCC would then clear it all for every request.
  Expressions() {}

  // Points to each of `trees`, and keeps them alive.
  void Use(std::shared_ptr<const Trees> trees);

  // Null for each that the request lacks.
  const Projection* projection = nullptr;
  const Update* update = nullptr;
  const Node* condition = nullptr;
  const Node* filter = nullptr;
  std::optional<KeyCondition> key_condition;
  ArgumentList arguments;
  std::shared_ptr<const Trees> owner;
};

// Refuses a mix of expressions and legacy parameters, and placeholders with no expression to serve.
Status CheckParameters(const Parameters& parameters);

// Parses and checks every expression, then refuses placeholders that none of them used.
// The parameters have passed CheckParameters, and `out` is empty.
Status Compile(const Parameters& parameters, Expressions& out);

// Fills the slots of `expressions`, which were compiled with `first`, from `values`. False if these
// have other placeholders or types, or would have been refused: then they must be compiled anew.
bool ReplaceValues(const Item& first, const Item& values, Expressions& expressions);

// How many of this thread's calls of Compile the cache could not serve.
size_t ParseCountOfThisThread();

// Works for any request, and for any part of a batch or a transaction.
template <typename Request>
Parameters ParametersOf(const Request& request) {
  Parameters parameters{.names = &request.expression_attribute_names,
                        .wording = kWordingOf<Request>};
  if constexpr (requires { request.expression_attribute_values; }) {
    parameters.values = &request.expression_attribute_values;
  }
#define STATOR_POINT_TO(member) \
  if constexpr (requires { request.member; }) parameters.member = &request.member
  STATOR_POINT_TO(projection_expression);
  STATOR_POINT_TO(update_expression);
  STATOR_POINT_TO(condition_expression);
  STATOR_POINT_TO(filter_expression);
  STATOR_POINT_TO(key_condition_expression);
  STATOR_POINT_TO(attributes_to_get);
  STATOR_POINT_TO(attribute_updates);
  STATOR_POINT_TO(expected);
  STATOR_POINT_TO(query_filter);
  STATOR_POINT_TO(scan_filter);
  STATOR_POINT_TO(key_conditions);
  STATOR_POINT_TO(conditional_operator);
#undef STATOR_POINT_TO
  return parameters;
}

}  // namespace stator::expr
