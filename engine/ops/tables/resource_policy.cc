// PutResourcePolicy, GetResourcePolicy and DeleteResourcePolicy. A policy is kept and given back.
// Stator checks no credentials, so none is enforced.

#include "engine/ops/tables/resource_policy.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/errors/setting_errors.h"
#include "engine/errors/tag_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/transition.h"

namespace stator {
namespace {

Result<Table*> LookUpPolicyHolder(OperationContext& context, const std::string& resource_arn) {
  if (!resource_arn.starts_with("arn:")) return errors::kNotAnArn(resource_arn);
  const std::optional<Arn> arn = Arn::Parse(resource_arn);
  if (arn && arn->kind.empty()) return LookUpManagedTable(context, resource_arn);
  if (!arn || arn->kind != "stream") return errors::kNotATableArn(resource_arn);
  return LookUpStream(context, resource_arn);
}

// The table or the stream whose policy may now be changed.
Result<Table*> EnterToChangePolicy(Call& call, const std::string& resource_arn,
                                   const std::optional<std::string>& expected) {
  STATOR_TRY(CheckPolicyRequest(resource_arn, expected));
  STATOR_TRY(call.EnterExclusive());
  STATOR_ASSIGN(Table* const holder, LookUpPolicyHolder(call.context(), resource_arn));
  STATOR_TRY(CheckIsLive(holder->definition(), call.Now()));
  if (!expected) return holder;
  const std::optional<ResourcePolicy>& policy = holder->definition().policy;
  const bool expects_none = expected == "NO_POLICY";
  if (!policy) {
    if (expects_none) return holder;
    return errors::kNoResourcePolicy(resource_arn);
  }
  const std::string_view table = Arn::Parse(resource_arn).value().table_name;
  if (expects_none) return errors::kPolicyExists(table, policy->revision);
  if (expected == std::to_string(policy->revision)) return holder;
  return errors::kPolicyOfAnotherRevision(*expected, table, policy->revision);
}

}  // namespace

Status CheckPolicyRequest(const std::string& resource_arn,
                          const std::optional<std::string>& expected_revision_id) {
  constexpr size_t kMaxRevisionLength = 255;
  Constraints constraints;
  constraints.Length("resourceArn", resource_arn, 1, kMaxResourceArnLength);
  if (expected_revision_id) {
    constraints.Length("expectedRevisionId", *expected_revision_id, 1, kMaxRevisionLength);
  }
  return constraints.status();
}

Status AttachPolicy(TableDefinition& resource, const std::string& document, Timestamp now) {
  constexpr size_t kMaxPolicyBytes = 20 << 10;
  if (document.size() > kMaxPolicyBytes) return errors::kPolicyTooLarge(kMaxPolicyBytes);
  if (resource.policy && resource.policy->document == document) return {};
  // A revision is a time in milliseconds, moved on past the last if the clock has not been.
  const int64_t last = resource.policy ? std::min(resource.policy->revision, INT64_MAX - 1) : 0;
  resource.policy = {
      document, std::max<int64_t>(now.time_since_epoch() / std::chrono::milliseconds(1), last + 1)};
  return {};
}

Result<ResourcePolicyRevision> RunPutResourcePolicy(Call& call,
                                                    const PutResourcePolicyRequest& request) {
  STATOR_ASSIGN(Table* const holder,
                EnterToChangePolicy(call, request.resource_arn, request.expected_revision_id));
  TableDefinition definition = holder->definition();
  STATOR_TRY(AttachPolicy(definition, request.policy, call.Now()));
  ResourcePolicyRevision reply{std::to_string(definition.policy.value().revision)};
  call.change().Redefine(*holder, std::move(definition));
  return reply;
}

Result<ResourcePolicyRevision> RunDeleteResourcePolicy(Call& call,
                                                       const DeleteResourcePolicyRequest& request) {
  STATOR_ASSIGN(Table* const holder,
                EnterToChangePolicy(call, request.resource_arn, request.expected_revision_id));
  TableDefinition definition = holder->definition();
  const std::optional<ResourcePolicy> removed = std::exchange(definition.policy, std::nullopt);
  if (!removed) return ResourcePolicyRevision{};
  call.change().Redefine(*holder, std::move(definition));
  return ResourcePolicyRevision{std::to_string(removed->revision)};
}

Result<GetResourcePolicyResponse> RunGetResourcePolicy(Call& call,
                                                       const GetResourcePolicyRequest& request) {
  STATOR_TRY(CheckPolicyRequest(request.resource_arn, std::nullopt));
  STATOR_TRY(call.Enter());
  STATOR_ASSIGN(const Table* holder, LookUpPolicyHolder(call.context(), request.resource_arn));
  const std::optional<ResourcePolicy>& policy = holder->definition().policy;
  if (!policy) return errors::kNoResourcePolicy(request.resource_arn);
  return GetResourcePolicyResponse{policy->document, std::to_string(policy->revision)};
}

}  // namespace stator
