#include "engine/wire/session.h"

#include <algorithm>
#include <array>
#include <exception>
#include <initializer_list>

#include "core/shown_text.h"
#include "engine/errors/wire_errors.h"
#include "engine/ops/operations.h"
#include "engine/sim/recorder.h"
#include "engine/wire/error_reply.h"
#include "engine/wire/json.h"
#include "engine/wire/json_writer.h"
#include "engine/wire/operation.h"

namespace stator::wire {
namespace {

constexpr size_t kValueBytesKept = 200;
constexpr auto kLongTypes = std::to_array<std::string_view>({"S", "B", "L", "M", "SS", "NS", "BS"});

void WriteAbridged(Json json, JsonWriter& out);

void WriteMember(const JsonMember& member, JsonWriter& out) {
  out.Name(member.name);
  if (std::find(kLongTypes.begin(), kLongTypes.end(), member.name) != kLongTypes.end()) {
    const bool is_string = member.value.kind() == Json::Kind::kString;
    const std::string text =
        is_string ? std::string(member.value.AsString()) : member.value.ToString();
    if (text.size() > kValueBytesKept) {
      return out.String(std::string(StartOf(text, kValueBytesKept)) + "... (" +
                        std::to_string(text.size()) + " bytes)");
    }
  }
  WriteAbridged(member.value, out);
}

void WriteAbridged(Json json, JsonWriter& out) {
  using enum Json::Kind;
  switch (json.kind()) {
    case kObject:
      out.OpenObject();
      for (const JsonMember member : json.members()) {
        if (!member.value.is_null()) WriteMember(member, out);
      }
      return out.CloseObject();
    case kArray:
      out.OpenArray();
      for (const Json element : json.elements()) WriteAbridged(element, out);
      return out.CloseArray();
    case kString:
      return out.String(json.AsString());
    case kBool:
      return out.Bool(json.AsBool());
    case kInteger:
      return out.Integer(json.AsInteger());
    default:
      return out.String(json.ToString());
  }
}

// The JSON of a request or a reply, with each long attribute value cut to its start. Names,
// expressions and statements stay whole, wherever they are. Text that is not JSON stays as it is.
std::string Abridged(std::string_view text) {
  JsonParser parser;
  const Result<Json> json = parser.Parse(text);
  if (!json.ok()) return std::string(text);
  JsonWriter out;
  WriteAbridged(*json, out);
  return std::string(out.text());
}

// Buffers that a larger request or reply has stretched are given back.
constexpr size_t kMaxKeptBytes = size_t{2} << 20;

const Operation* FindOperation(std::string_view target) {
  const size_t dot = target.find('.');
  const std::string_view service = target.substr(0, dot);
  const std::string_view name = target.substr(dot + 1);
  if (service == "Stator") {
    const Operation* control = FindIn(ControlOperations(), name);
    return control != nullptr ? control : FindIn(TestingOperations(), name);
  }

  const Operation* found = FindIn(DynamoDbOperations(), name);
  if (found == nullptr) found = FindIn(AbsentFeatureOperations(), name);
  if (found == nullptr) return nullptr;
  const bool of_streams =
      found->traits != nullptr && found->traits->form == OperationTraits::kOnStream;
  return service == (of_streams ? "DynamoDBStreams_20120810" : "DynamoDB_20120810") ? found
                                                                                    : nullptr;
}

void Record(Recording& recording, std::string_view body, const Status& outcome,
            std::string_view reply) {
  if (outcome.ok() && !recording.failed_in_part()) return recording.Finish(body, outcome);
  if (body.size() + reply.size() <= Recording::kFailureBytesKept)
    return recording.Finish(body, outcome, body, reply);
  recording.Finish(body, outcome, Abridged(body), Abridged(reply));
}

// What a person who looks at the request later is shown.
Status WithHint(const Status& outcome, const Origin& origin) {
  if (outcome.ok() || origin.hint.empty()) return outcome;
  return Error{outcome.error().code, outcome.error().message + " (" + origin.hint + ")"};
}

}  // namespace

const Operation* FindIn(Operations operations, std::string_view name) {
  for (const Operation& operation : operations) {
    if (operation.name == name) return &operation;
  }
  return nullptr;
}

struct Session::Buffers {
  JsonParser parser;
  ShapeReader reader;
  JsonWriter reply;
};

Session::Session() : buffers_(std::make_unique<Buffers>()) {}
Session::~Session() = default;

Reply Session::Call(Database& database, std::string_view target, std::string_view body, Host* host,
                    std::string_view region) {
  if (oversized_) buffers_ = std::make_unique<Buffers>();
  oversized_ = body.size() > kMaxKeptBytes;
  buffers_->reply.Clear();
  try {
    Recording recording(database, target.substr(target.find('.') + 1));
    Origin origin{IsRegionName(region) ? region : std::string_view()};
    const Status status = Run(database, target, body, host, recording, origin);
    const Reply reply = status.ok() ? Reply{200, buffers_->reply.text()} : Refuse(status.error());
    if (!target.starts_with("Stator."))
      Record(recording, body, WithHint(status, origin), reply.body);
    oversized_ |= reply.body.size() > kMaxKeptBytes;
    return reply;
  } catch (const std::exception& exception) {  // Such as running out of memory.
    buffers_ = std::make_unique<Buffers>();
    return Refuse(errors::kUnexpectedFailure(exception.what()));
  }
}

Status Session::Run(Database& database, std::string_view target, std::string_view body, Host* host,
                    Recording& recording, Origin& origin) {
  const Operation* const operation = FindOperation(target);
  if (operation == nullptr) return errors::kUnknownTarget(target);
  // So that a control operation needs no body when it is sent with curl.
  if (body.empty() && target.starts_with("Stator.")) body = "{}";
  STATOR_ASSIGN(const Json json, buffers_->parser.Parse(body));
  Exchange exchange{database,        host,      operation->name, json, buffers_->reader,
                    buffers_->reply, recording, origin};
  const Status outcome = operation->run(exchange);
  return outcome.ok() ? outcome : buffers_->reader.Reworded(outcome.error());
}

Reply Session::Refuse(const Error& error) {
  buffers_->reply.Clear();
  WriteError(error, buffers_->reply);
  return {error.code == ErrorCode::kInternalServerError ? 500 : 400, buffers_->reply.text()};
}

Work WorkOf(std::string_view target) {
  const Operation* operation = FindIn(DynamoDbOperations(), target.substr(target.rfind('.') + 1));
  const OperationTraits* traits = operation != nullptr ? operation->traits : nullptr;
  if (traits == nullptr || traits->pace == OperationTraits::kSlow) return Work::kSlow;
  return traits->may_write() ? Work::kWrites : Work::kReads;
}

}  // namespace stator::wire
