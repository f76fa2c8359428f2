#include "stator/prepared_query.h"

#include <utility>

#include "core/try.h"
#include "engine/ops/call.h"
#include "engine/ops/items/query.h"

namespace stator {

struct PreparedQuery::State {
  Result<Page> Run(Call& call);

  Engine* engine{};
  QueryRequest request{};  // Its values and its start key change from run to run.
  Item first_values{};
  PageRead read{};  // What was parsed from the request while it had those.
};

Result<Page> PreparedQuery::State::Run(Call& call) {
  // Whatever might be at fault goes the usual way, and so gets the usual error.
  if (request.exclusive_start_key ||
      !expr::ReplaceValues(first_values, request.expression_attribute_values, read.expressions)) {
    return RunQuery(call, request);
  }
  read.bytes_before = 0;
  // The table may have been replaced since the last run, so it is bound each time.
  STATOR_TRY(call.Enter());
  STATOR_TRY(BindQuery(call.context(), request, read));
  return Perform(call, read);
}

PreparedQuery::PreparedQuery(std::unique_ptr<State> state) : state_(std::move(state)) {}
PreparedQuery::PreparedQuery(PreparedQuery&& other) noexcept = default;
PreparedQuery& PreparedQuery::operator=(PreparedQuery&& other) noexcept = default;
PreparedQuery::~PreparedQuery() = default;

Result<PreparedQuery> Database::PrepareQuery(const QueryRequest& request) {
  auto state = std::make_unique<PreparedQuery::State>();
  state->engine = engine_.get();
  state->request = request;
  state->first_values = request.expression_attribute_values;
  STATOR_TRY(ParseRead(state->request, state->read));
  state->read.start_key = nullptr;
  return PreparedQuery(std::move(state));
}

Result<Page> PreparedQuery::Run(Item expression_attribute_values,
                                std::optional<Item> exclusive_start_key) {
  QueryRequest& request = state_->request;
  request.expression_attribute_values = std::move(expression_attribute_values);
  request.exclusive_start_key = std::move(exclusive_start_key);
  return Execute(*state_->engine, CallPurpose::Of(kQueryTraits, request, nullptr),
                 [this](Call& call) { return state_->Run(call); });
}

}  // namespace stator
