#include "tools/server/lambda_poster.h"

#include <absl/strings/numbers.h>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string_view>
#include <utility>
#include <vector>

#include "core/shown_text.h"
#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "engine/wire/json.h"
#include "tools/output/terminal.h"
#include "tools/server/errors.h"

namespace stator::app {
namespace {

constexpr std::chrono::milliseconds kPollInterval{50};
constexpr int kMostPollsOfBackOff = 40;
constexpr size_t kPostedBatchSize = 100;

// Gives the function's response. Waiting ends early once `stopping` is set.
Result<std::string> Invoke(const TriggerFlag& to, std::string event,
                           const std::atomic<bool>& stopping) {
  namespace asio = boost::asio;
  namespace http = boost::beast::http;
  http::request<http::string_body> request(http::verb::post, to.path, 11, std::move(event));
  request.set(http::field::host, to.host + ":" + to.port);
  request.set(http::field::content_type, "application/json");
  request.prepare_payload();
  http::response<http::string_body> response;
  boost::beast::flat_buffer buffer;

  asio::io_context io;
  asio::ip::tcp::socket socket(io);
  boost::system::error_code error;
  const auto note = [&](boost::system::error_code outcome, const auto&) { error = outcome; };
  const auto finished = [&] {
    constexpr std::chrono::minutes kLongestFunction{15};
    const auto deadline = std::chrono::steady_clock::now() + kLongestFunction;
    error = asio::error::timed_out;
    io.restart();
    while (!io.stopped() && !stopping && std::chrono::steady_clock::now() < deadline) {
      io.run_for(kPollInterval);
    }
    return !error;
  };
  const auto addresses = asio::ip::tcp::resolver(io).resolve(to.host, to.port, error);
  if (error) return errors::kFunctionFailed(error.message());
  asio::async_connect(socket, addresses, note);
  if (finished()) http::async_write(socket, request, note);
  if (!error && finished()) http::async_read(socket, buffer, response, note);
  if (error || !finished()) return errors::kFunctionFailed(error.message());

  // The emulator reports an exception or a time-out with status 200, and with no header either.
  wire::JsonParser parser;
  const Result<wire::Json> json = parser.Parse(response.body());
  const bool threw = response.count("X-Amz-Function-Error") > 0 ||
                     response.body().starts_with("Task timed out") ||
                     (json.ok() && json->Find("errorType") && json->Find("errorMessage"));
  if (!threw && response.result_int() / 100 == 2) return std::move(response.body());
  return errors::kFunctionAnswered(response.result_int(), StartOf(response.body(), 300));
}

}  // namespace

Result<TriggerFlag> TriggerFlag::Parse(const std::string& text) {
  constexpr std::string_view kJoint = "=http://";
  const size_t joint = text.find('=');
  if (joint == std::string::npos || text.compare(joint, kJoint.size(), kJoint) != 0) {
    return errors::kBadTrigger(text);
  }
  const std::string address = text.substr(joint + kJoint.size());
  const size_t slash = std::min(address.find('/'), address.size());
  const size_t colon = std::min(address.find(':'), slash);
  TriggerFlag flag{.table = text.substr(0, joint),
                   .url = text.substr(joint + 1),
                   .host = address.substr(0, colon),
                   .port = colon < slash ? address.substr(colon + 1, slash - colon - 1) : "80",
                   .path = slash < address.size() ? address.substr(slash) : "/"};
  int port = 0;
  const bool has_port = absl::SimpleAtoi(flag.port, &port) && port > 0 && port <= 65535;
  const bool has_space = std::ranges::any_of(text, [](unsigned char each) { return each <= ' '; });
  if (flag.host.empty() || !has_port || has_space) return errors::kBadTrigger(text);
  STATOR_TRY(CheckTableName(flag.table));
  return flag;
}

LambdaPoster::LambdaPoster(Database& database, TriggerFlag flag)
    : database_(database),
      flag_(std::move(flag)),
      trigger_({.table_name = flag_.table, .batch_size = kPostedBatchSize}) {
  if (!trigger_.StartAtLatest(database).ok()) {
    std::cerr << "warning: --trigger waits for a table " << flag_.table << " that has a stream\n";
  }
  thread_ = std::thread([this] { Run(); });
}

LambdaPoster::~LambdaPoster() {
  stopping_ = true;
  thread_.join();
}

void LambdaPoster::Run() {
  for (int failures = 0; !stopping_;) {
    const Result<bool> delivered = DeliverBatch();
    if (!delivered.ok() && failures == 0 && !stopping_) {
      std::cerr << Printable("warning: the trigger from " + flag_.table + " to " + flag_.url +
                             " will keep trying: " + delivered.error().message) +
                       "\n";
    }
    failures = delivered.ok() ? 0 : std::min(2 * failures + 1, kMostPollsOfBackOff);
    const int polls = delivered.ok() && !*delivered ? 1 : failures;
    for (int i = 0; i < polls && !stopping_; ++i) std::this_thread::sleep_for(kPollInterval);
  }
}

Result<bool> LambdaPoster::DeliverBatch() {
  STATOR_TRY(trigger_.Collect(database_, kPostedBatchSize));
  const std::vector<TriggerRecord> batch = trigger_.BeginInvocation();
  if (batch.empty()) return false;
  const Result<std::string> response = Invoke(flag_, wire::LambdaEvent(batch), stopping_);
  const InvocationOutcome outcome =
      response.ok() ? wire::OutcomeIn(*response) : InvocationOutcome{.failed = true};
  trigger_.FinishInvocation(outcome);
  if (!response.ok()) return response.status();
  if (outcome.failed || !outcome.failed_records.empty()) {
    return errors::kFunctionAnswered(200, StartOf(*response, 300));
  }
  return true;
}

}  // namespace stator::app
