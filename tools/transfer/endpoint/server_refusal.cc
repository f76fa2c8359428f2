#include "tools/transfer/endpoint/server_refusal.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <optional>
#include <random>
#include <thread>

#include "core/entropy.h"
#include "engine/wire/json.h"

namespace stator::app {
namespace {

// The exceptions after which AWS's SDKs try again, and two more that time cures.
constexpr std::string_view kThrottles[] = {"BandwidthLimitExceeded",
                                           "EC2ThrottledException",
                                           "ProvisionedThroughputExceededException",
                                           "RequestLimitExceeded",
                                           "RequestThrottled",
                                           "RequestThrottledException",
                                           "SlowDown",
                                           "ThrottledException",
                                           "Throttling",
                                           "ThrottlingException",
                                           "TooManyRequestsException"};
constexpr std::string_view kPassingFaults[] = {"LimitExceededException",
                                               "PriorRequestNotComplete",
                                               "ReplicatedWriteConflictException",
                                               "RequestTimeout",
                                               "RequestTimeoutException",
                                               "TransactionInProgressException",
                                               "ContinuousBackupsUnavailableException",
                                               "TransactionConflictException"};

std::optional<ErrorCode> CodeOfException(std::string_view exception) {
  for (int number = 0; number <= static_cast<int>(ErrorCode::kInternalServerError); ++number) {
    const auto code = static_cast<ErrorCode>(number);
    if (ExceptionName(code) == exception) return code;
  }
  return std::nullopt;
}

}  // namespace

ServerRefusal ReadRefusal(int http_status, std::string_view body, Support support) {
  ServerRefusal refusal{.exception = "HTTP " + std::to_string(http_status)};
  wire::JsonParser parser;
  const Result<wire::Json> json = parser.Parse(body);
  const std::string_view type = json.ok() ? json->TextOf("__type") : "";
  if (!type.empty()) refusal.exception = type.substr(type.find('#') + 1);
  const auto is_among = [&](const auto& names) {
    return absl::c_linear_search(names, refusal.exception);
  };
  if (http_status == 429 || is_among(kThrottles)) {
    refusal.most_attempts = kAttemptsWhileThrottled;
  } else if ((http_status >= 500 && support == Support::kCertain) || is_among(kPassingFaults)) {
    refusal.most_attempts = kAttemptsAfterFaults;
  }
  if (!type.empty()) {
    refusal.error.code = CodeOfException(refusal.exception)
                             .value_or(refusal.most_attempts > 1 ? ErrorCode::kInternalServerError
                                                                 : ErrorCode::kAccessDenied);
    refusal.error.message = json->TextOf(json->Find("message") ? "message" : "Message");
  } else if (http_status == 401 || http_status == 403) {
    refusal.error = {ErrorCode::kAccessDenied, "the request was not allowed"};
  } else {
    const bool is_redirect = http_status / 100 == 3;
    refusal.error.message =
        is_redirect ? "a redirect, which Stator never follows" : "this is not DynamoDB's reply";
  }
  return refusal;
}

void BackOff::Wait() {
  constexpr std::chrono::milliseconds kLongest = std::chrono::seconds(10);
  std::mt19937_64 random(Entropy());
  std::this_thread::sleep_for(next_ * std::uniform_real_distribution<>(0.5, 1)(random));
  next_ = std::min(2 * next_, kLongest);
  ++waits_;
}

}  // namespace stator::app
