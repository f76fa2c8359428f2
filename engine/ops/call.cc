#include "engine/ops/call.h"

#include <memory>

namespace stator {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define STATOR_METHOD(Name, form, effect, pace, Outcome, member)                            \
  Outcome ExecuteFrom(Origin* origin, Database& database, const Name##Request& request) {   \
    return Execute(Engine::Of(database), CallPurpose::Of(k##Name##Traits, request, origin), \
                   [&](Call& call) { return Run##Name(call, request); });                   \
  }                                                                                         \
  Outcome Database::Name(const Name##Request& request) {                                    \
    return ExecuteFrom(nullptr, *this, request);                                            \
  }
STATOR_OPERATIONS(STATOR_METHOD)
#undef STATOR_METHOD
// NOLINTEND(bugprone-macro-parentheses)

Status Call::EnterExclusive() {
  if (operation_ != nullptr) STATOR_TRY(engine_.hooks->BeforeCall(*this));
  exclusive_ = std::make_unique<SchemaChange>(store(), store().BeforeOperation());
  context_ = exclusive_.get();
  context_->set_caller(&caller_);
  return exclusive_->CheckWritable();
}

}  // namespace stator
