#pragma once

#include "core/error_text.h"

namespace stator::errors {

// Finding a table. Operations on items do not say which table is missing.

inline constexpr ErrorText kResourceNotFound{ErrorCode::kResourceNotFound,
                                             "Requested resource not found"};
inline constexpr ErrorText kNoSuchTable{ErrorCode::kResourceNotFound,
                                        "Requested resource not found: Table: {} not found"};
inline constexpr ErrorText kTableExists{ErrorCode::kResourceInUse, "Table already exists: {}"};
inline constexpr auto kProtectedAgainstDeletion = Validation(
    "Resource cannot be deleted as it is currently protected against deletion. Disable deletion "
    "protection first.");

// Key schemas and attribute definitions.

inline constexpr auto kTooFewDefinitions =
    Validation("Invalid KeySchema: Some index key attribute have no definition");
inline constexpr auto kUndefinedKeyAttributes = Validation(
    "One or more parameter values were invalid: Some index key attributes are not defined in "
    "AttributeDefinitions. Keys: [{}], AttributeDefinitions: [{}]");
inline constexpr auto kTooManyDefinitions = Validation(
    "One or more parameter values were invalid: Number of attributes in KeySchema does not exactly "
    "match number of attributes defined in AttributeDefinitions");
inline constexpr auto kUnusedDefinitions = Validation(
    "One or more parameter values were invalid: Some AttributeDefinitions are not used. "
    "AttributeDefinitions: [{}], keys used: [{}]");
inline constexpr auto kDuplicateDefinition = Validation("Attribute Name is duplicated: {}");
inline constexpr auto kHashAndRangeAlike =
    Validation("Both the Hash Key and the Range Key element in the KeySchema have the same name");
inline constexpr auto kRepeatedKeyAttribute =
    Validation("The KeySchema contains multiple key attributes with the same name");
inline constexpr auto kFirstKeyNotHash =
    Validation("Invalid KeySchema: The first KeySchemaElement is not a HASH key type");
inline constexpr auto kSecondKeyNotRange =
    Validation("Invalid KeySchema: The second KeySchemaElement is not a RANGE key type");
inline constexpr auto kHashKeyAfterRangeKey = Validation(
    "One or more parameter values were invalid: All HASH key attributes must precede RANGE key "
    "attributes in the KeySchema");
inline constexpr auto kTooManyKeyAttributes = Validation(
    "One or more parameter values were invalid: The KeySchema exceeds the maximum allowed number "
    "of {} key attributes");

// Secondary indexes.

inline constexpr auto kLocalIndexNeedsTableSortKey = Validation(
    "One or more parameter values were invalid: Table KeySchema does not have a range key, which "
    "is required when specifying a LocalSecondaryIndex");
inline constexpr auto kLocalIndexNeedsSortKey = Validation(
    "One or more parameter values were invalid: Index KeySchema does not have a range key for "
    "index: {}");
inline constexpr auto kLocalIndexPartitionKey = Validation(
    "One or more parameter values were invalid: Index KeySchema does not have the same leading "
    "hash key as table KeySchema for index: {}. index hash key: {}, table hash key: {}");
inline constexpr auto kNeedlessNonKeyAttributes = Validation(
    "One or more parameter values were invalid: ProjectionType is {}, but NonKeyAttributes is "
    "specified");
inline constexpr auto kMissingNonKeyAttributes = Validation(
    "One or more parameter values were invalid: ProjectionType is INCLUDE, but NonKeyAttributes is "
    "not specified");
inline constexpr auto kRepeatedNonKeyAttribute = Validation(
    "One or more parameter values were invalid: Duplicate element in NonKeyAttributes: {}");
inline constexpr auto kTooManyProjectedAttributes = Validation(
    "One or more parameter values were invalid: Number of projected attributes in all indexes "
    "exceeds limit of {}, number of projected attributes:{}");
inline constexpr auto kDuplicateIndexName =
    Validation("One or more parameter values were invalid: Duplicate index name: {}");
inline constexpr auto kTooManyLocalIndexes = Validation(
    "One or more parameter values were invalid: Number of LocalSecondaryIndexes exceeds per-table "
    "limit of {}");
inline constexpr auto kTooManyGlobalIndexes = Validation(
    "One or more parameter values were invalid: GlobalSecondaryIndex count exceeds the per-table "
    "limit of {}");

// Billing and throughput.

inline constexpr auto kTableThroughputMissing = Validation(
    "One or more parameter values were invalid: ReadCapacityUnits and WriteCapacityUnits must both "
    "be specified when BillingMode is PROVISIONED");
inline constexpr auto kTableThroughputNeedless = Validation(
    "One or more parameter values were invalid: Neither ReadCapacityUnits nor WriteCapacityUnits "
    "can be specified when BillingMode is PAY_PER_REQUEST");
inline constexpr auto kIndexThroughputMissing = Validation(
    "One or more parameter values were invalid: ProvisionedThroughput is not specified for index: "
    "{}");
inline constexpr auto kIndexThroughputNeedless = Validation(
    "One or more parameter values were invalid: ProvisionedThroughput should not be specified for "
    "index: {} when BillingMode is PAY_PER_REQUEST");
inline constexpr auto kSwitchNeedsThroughput = Validation(
    "One or more parameter values were invalid: ProvisionedThroughput must be specified when "
    "BillingMode is PROVISIONED");
inline constexpr auto kSwitchNeedsIndexThroughput = Validation(
    "One or more parameter values were invalid: ProvisionedThroughput must be specified for index: "
    "{}");
inline constexpr auto kAddedIndexThroughputMissing = Validation(
    "One or more parameter values were invalid: Both ReadCapacityUnits and WriteCapacityUnits must "
    "be specified for index: {}");
inline constexpr auto kAddedIndexThroughputNeedless = Validation(
    "One or more parameter values were invalid: Neither ReadCapacityUnits nor WriteCapacityUnits "
    "can be specified for index: {} when BillingMode is PAY_PER_REQUEST");
inline constexpr auto kIndexUpdateThroughputNeedless = Validation(
    "One or more parameter values were invalid: The only Updates for index: {} when "
    "TableThroughputMode is PAY_PER_REQUEST can be to OnDemandThroughput, WarmThroughput");
inline constexpr auto kCapacityOutOfBounds = Validation("Given value {} for {} is out of bounds");
inline constexpr auto kThroughputUnchanged = Validation(
    "The provisioned throughput for the {} will not change. The requested value equals the current "
    "value. Current ReadCapacityUnits provisioned for the {}: {}. Requested ReadCapacityUnits: {}. "
    "Current WriteCapacityUnits provisioned for the {}: {}. Requested WriteCapacityUnits: {}. "
    "Refer to the Amazon DynamoDB Developer Guide for current limits and how to request higher "
    "limits.");
inline constexpr auto kNewMaximumWhenProvisioned = Validation(
    "One or more parameter values were invalid: {} for OnDemandThroughput cannot be specified when "
    "table BillingMode is PROVISIONED.");
inline constexpr auto kMaximumWhenProvisioned = Validation(
    "One or more parameter values were invalid: {} for OnDemandThroughput cannot be specified when "
    "the table BillingMode is PROVISIONED");
inline constexpr auto kMaximumOutOfRange = Validation(
    "One or more parameter values were invalid: Requested {} for OnDemandThroughput for {} is "
    "outside of valid range");
inline constexpr auto kWarmBelowOnDemand = Validation(
    "One or more parameter values were invalid: Requested {} for WarmThroughput for {} is lower "
    "than initial throughput for OnDemand. See: "
    "https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/"
    "on-demand-capacity-mode.html#on-demand-capacity-mode-initial");
inline constexpr auto kWarmBelowProvisioned = Validation(
    "One or more parameter values were invalid: Requested {} for WarmThroughput for {} is lower "
    "than {} of ProvisionedThroughput");
inline constexpr auto kWarmBelowCurrent = Validation(
    "One or more parameter values were invalid: Requested {} for WarmThroughput for {} is lower "
    "than current WarmThroughput, decreasing WarmThroughput is not supported");

// Stream and encryption settings.

inline constexpr auto kViewTypeMissingOnNewTable = Validation(
    "One or more parameter values were invalid: Table is being created with a stream enabled, "
    "UpdateViewType is required");
inline constexpr auto kViewTypeMissing = Validation(
    "One or more parameter values were invalid: If stream is being enabled then UpdateViewType is "
    "required");
inline constexpr auto kViewTypeOnNewTable = Validation(
    "One or more parameter values were invalid: Table is being created with a stream disabled, "
    "UpdateViewType should not be specified");
inline constexpr auto kViewTypeWhenDisabling = Validation(
    "One or more parameter values were invalid: If stream is being disabled, then UpdateViewType "
    "must not be specified");
inline constexpr auto kStreamAlreadyEnabled =
    Validation("Table already has an enabled stream: TableName: {}");
inline constexpr auto kNoStreamToDisable =
    Validation("Table has no stream to disable: TableName: {}");
inline constexpr auto kSseMemberWhenDisabled = Validation(
    "One or more parameter values were invalid: {} can not be specified if Enabled is false");
inline constexpr auto kSseTypeUnsupported =
    Validation("One or more parameter values were invalid: SSEType AES256 is not supported");
inline constexpr auto kSseKeyNeedsType = Validation(
    "One or more parameter values were invalid: SSEType KMS is required if KMSMasterKeyId is "
    "specified");
inline constexpr auto kAlreadyEncryptedByDefault =
    Validation("One or more parameter values were invalid: Table is already encrypted by default");
inline constexpr auto kAlreadyEncryptedWithKey = Validation(
    "One or more parameter values were invalid: Table is already encrypted with given "
    "KMSMasterKeyId. Use KMSMasterKeyId parameter if you want to change Master Key");

// UpdateTable.

inline constexpr auto kNothingToUpdate = Validation(
    "At least one of ProvisionedThroughput, BillingMode, UpdateStreamEnabled, "
    "GlobalSecondaryIndexUpdates or SSESpecification or ReplicaUpdates is required");
inline constexpr auto kMustBeOnlyChange = Validation(
    "One or more parameter values were invalid: {} modification must be the only operation in the "
    "request");
inline constexpr auto kStreamWithThroughput = Validation(
    "One or more parameter values were invalid: You cannot modify stream status while updating "
    "table IOPS");
inline constexpr auto kIndexWithThroughput = Validation(
    "One or more parameter values were invalid: You cannot create or delete index while updating "
    "table IOPS");
inline constexpr auto kIndexWithStream = Validation(
    "One or more parameter values were invalid: You cannot create or delete index while changing "
    "stream status");
inline constexpr auto kIndexUpdatedTwice = Validation(
    "One or more parameter values were invalid: Only one global secondary index update per index "
    "is allowed simultaneously. Index: {}");
inline constexpr auto kAttributeRedefined = Validation(
    "One or more parameter values were invalid: Attributes cannot be redefined. Please check that "
    "your attribute has the same type as previously defined. Attribute: {}");
inline constexpr auto kIndexExists =
    Validation("Attempting to create an index which already exists");
inline constexpr auto kNotAGlobalIndex =
    Validation("Cannot {} an index that is not a GlobalSecondaryIndex: {}");
inline constexpr auto kIndexWithWarmThroughput = Validation(
    "One or more parameter values were invalid: Create global secondary index cannot be specified "
    "when updating WarmThroughput");
inline constexpr auto kNewIndexNeedsDefinitions = Validation(
    "One or more parameter values were invalid: AttributeDefinitions is not specified for index: "
    "{}");
inline constexpr ErrorText kNoIndexToUpdate{ErrorCode::kResourceNotFound,
                                            "Requested resource not found: Index {} for table {}"};
inline constexpr ErrorText kOneIndexAtATime{ErrorCode::kLimitExceeded,
                                            "Subscriber limit exceeded: Only 1 online index can be "
                                            "created or deleted simultaneously per table"};
inline constexpr ErrorText kNoRoomForIndex{
    ErrorCode::kLimitExceeded,
    "Subscriber limit exceeded: Number of global secondary indexes exceeds per-table limit of {}"};

inline constexpr auto kTtlAlreadyEnabled = Validation("TimeToLive is already enabled");
inline constexpr auto kTtlAlreadyDisabled = Validation("TimeToLive is already disabled");
inline constexpr auto kTtlOnAnotherAttribute =
    Validation("TimeToLive is active on a different AttributeName: current AttributeName is {}");

}  // namespace stator::errors
