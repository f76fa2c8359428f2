#pragma once

// What the server and its command line refuse. These are Stator's own words.

#include "core/error_text.h"

namespace stator::errors {

inline constexpr auto kMalformedHttp = Validation("The request is not valid HTTP: {}");
inline constexpr auto kHeadTooLarge = Validation("The request's headers exceed {} bytes");
inline constexpr auto kBodyTooLarge = Validation("Request size exceeded {} bytes");
inline constexpr auto kInflatesTooFar = Validation("Request size exceeded {} bytes once inflated");
inline constexpr auto kBadTrigger = Validation(
    "'{}' is not a table and a URL, such as "
    "Orders=http://127.0.0.1:9000/2015-03-31/functions/function/invocations");
inline constexpr auto kFunctionFailed = Validation("it could not be called ({})");
inline constexpr auto kFunctionAnswered = Validation("it answered with status {} and {}");
inline constexpr auto kUnknownCoding = Validation("Content-Encoding must be gzip or deflate");
inline constexpr auto kBadCoding =
    Validation("The request's body is not valid {}, as its Content-Encoding says");
inline constexpr auto kWhichDatabase = Validation(
    "{} is unsigned, and at / each access key and region has a database of its own. Sign it as the "
    "client does, send it to /db/KEY_REGION, or start Stator with -sharedDb. The databases are at "
    "{}");
inline constexpr ErrorText kUnknownPath{
    ErrorCode::kUnknownOperation, "Nothing is served at '{}'. Databases are at / and /db/NAME"};
inline constexpr ErrorText kUnknownMethod{ErrorCode::kUnknownOperation,
                                          "DynamoDB's requests are sent with POST"};

inline constexpr ErrorText kHostNotAllowed{
    ErrorCode::kAccessDenied,
    "Stator does not answer to the name '{}', which a web page could have pointed at it. Start it "
    "with --allow-host and that name"};
inline constexpr ErrorText kOriginNotAllowed{ErrorCode::kAccessDenied,
                                             "Web pages from '{}' may not call Stator. Start it "
                                             "with --allow-origin (or -cors) and that origin"};

inline constexpr ErrorText kTooManyConnections{ErrorCode::kRequestLimitExceeded,
                                               "Stator has its limit of {} connections open"};
inline constexpr ErrorText kTooMuchInTransit{
    ErrorCode::kRequestLimitExceeded,
    "Unfinished requests and unread replies have reached Stator's limit of {} bytes"};
inline constexpr auto kTooManyDatabases =
    Validation("Stator has its limit of {} {} databases. Remove some with Stator.Drop");
inline constexpr ErrorText kForkOverStored{
    ErrorCode::kResourceInUse,
    "The database '{}' is stored in the data folder, and a fork would not be. Drop it first, or "
    "choose another name"};

inline constexpr auto kUnknownHost = Validation("cannot find the address of {}: {}");
inline constexpr auto kPortTaken =
    Validation("port {} is already in use on {}. Stop what is using it, or choose another port");
inline constexpr auto kCannotListen = Validation("cannot listen on port {} of {}: {}");

}  // namespace stator::errors
