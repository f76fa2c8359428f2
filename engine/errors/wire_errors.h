#pragma once

// What can be wrong with a request before it is a typed request.

#include "core/error_text.h"
#include "core/value_errors.h"

namespace stator::errors {

inline constexpr auto kSeveralDataTypes = Validation(
    "Supplied AttributeValue has more than one datatypes set, must contain exactly one of the "
    "supported datatypes");
inline constexpr auto kNullMustBeTrue = Validation(
    "One or more parameter values were invalid: Null attribute value types must have the value of "
    "true");

constexpr ErrorText Serialization(std::string_view pattern) {
  return {ErrorCode::kSerialization, pattern};
}

inline constexpr auto kNotJson = Serialization("The text is not valid JSON: {}");
inline constexpr auto kWrongToken = Serialization("{} cannot be converted to {}");
inline constexpr auto kUnexpectedToken = Serialization("Unexpected token received from parser");
inline constexpr auto kUnexpectedObject =
    Serialization("Start of structure or map found where not expected");
inline constexpr auto kUnexpectedArray = Serialization("Start of list found where not expected");
inline constexpr auto kUnexpectedScalar = Serialization("Unexpected field type");
inline constexpr auto kUnexpectedValueType = Serialization("Unexpected value type in payload");
inline constexpr auto kBytesMustBeBase64 =
    Serialization("only base-64-encoded strings are convertible to bytes");
inline constexpr auto kBase64Length =
    Serialization("Base64 encoded length is expected a multiple of 4 bytes but found: {}");
inline constexpr auto kBase64Character = Serialization("Invalid Base64 character detected");

inline constexpr auto kExplicitlyEmpty = Validation("{} must not be empty");
inline constexpr auto kExplicitlyEmptyList =
    Validation("One or more parameter values were invalid: List of {} is empty");
inline constexpr auto kNoProjectionType =
    Validation("One or more parameter values were invalid: Unknown {}: null");
// AWS words this as if the request were a value.
inline constexpr auto kNotOneWriteRequest = kSeveralDataTypes;
inline constexpr auto kNoTransactAction = Validation(
    "Invalid Request: TransactWriteRequest should contain Delete or Put or Update request");
inline constexpr auto kSeveralTransactActions =
    Validation("TransactItems can only contain one of Check, Put, Update or Delete");
inline constexpr auto kNoTagValue = Validation("The Tag {} provided is invalid, Value: null");
inline constexpr auto kUnknownTableClass = Validation(
    "Invalid table-class parameter provided. Please try again with a valid table-class value: "
    "[{}].");
inline constexpr auto kSeveralIndexActions = Validation(
    "One or more parameter values were invalid: Only one global secondary index action is allowed "
    "per GlobalSecondaryIndexUpdate object");
inline constexpr auto kNoIndexAction = Validation(
    "One or more parameter values were invalid: One of GlobalSecondaryIndexUpdate.Update, "
    "GlobalSecondaryIndexUpdate.Create, GlobalSecondaryIndexUpdate.Delete must not be null");

// The rest are Stator's own words.

inline constexpr auto kUnknownMember =
    Validation("Unknown request member '{}'. Stator refuses a member that it would have to ignore");
inline constexpr auto kUnsupportedMember =
    Validation("The request member '{}' is not supported by Stator");
inline constexpr ErrorText kUnknownTarget{
    ErrorCode::kUnknownOperation,
    "Unknown operation '{}'. X-Amz-Target names one, as in DynamoDB_20120810.GetItem"};
inline constexpr ErrorText kUnsupportedOperation{ErrorCode::kUnknownOperation,
                                                 "{} is not supported by Stator"};
inline constexpr ErrorText kNeedsServer{ErrorCode::kUnknownOperation, "{} needs a server"};
inline constexpr ErrorText kUnexpectedFailure{ErrorCode::kInternalServerError,
                                              "Stator failed unexpectedly: {}"};

}  // namespace stator::errors
