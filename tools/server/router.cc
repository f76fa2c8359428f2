#include "tools/server/router.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "core/key_encoding.h"
#include "core/shown_text.h"
#include "engine/tooling/tooling.h"
#include "tools/inspector/inspector.h"
#include "tools/server/errors.h"
#include "tools/server/site_guard.h"

namespace stator::app {
namespace {

// Writes what a name cannot hold as ".2f", so that no two keys get one name.
void AppendEscaped(std::string& name, std::string_view text) {
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || c == '-') {
      name += c;
    } else {
      absl::StrAppend(&name, ".", absl::Hex(static_cast<unsigned char>(c), absl::kZeroPad2));
    }
  }
}

// Removes the part after the last '/', and returns it. A made-up key may hold slashes of its own.
std::string_view PopScopePart(std::string_view& scope) {
  const size_t slash = scope.rfind('/');
  if (slash == std::string_view::npos) return {};
  const std::string_view part = scope.substr(slash + 1);
  scope = scope.substr(0, slash);
  return part;
}

// Both are empty for a request that is not signed.
struct CredentialScope {
  std::string_view access_key{};
  std::string_view region{};
};

CredentialScope ScopeOf(std::string_view authorization) {
  constexpr std::string_view kLabel = "Credential=";
  const size_t label = authorization.find(kLabel);
  if (label == std::string_view::npos) return {};
  std::string_view scope = authorization.substr(label + kLabel.size());
  scope = scope.substr(0, scope.find("/aws4_request"));
  PopScopePart(scope);  // The service.
  const std::string_view region = PopScopePart(scope);
  PopScopePart(scope);  // The date.
  return {scope, region};
}

// The server, as the operations of one request see it.
class RequestHost final : public wire::Host {
 public:
  RequestHost(const HttpRequest& request, Databases& databases, std::string_view name,
              Database& database)
      : request_(request), databases_(databases), name_(name), database_(database) {}

  std::string Address() const override { return request_.host; }
  Status Fork(std::string_view name) override { return databases_.Fork(database_, name, name_); }
  Status Drop() override { return databases_.Drop(name_); }

 private:
  const HttpRequest& request_;
  Databases& databases_;
  std::string_view name_;
  Database& database_;
};

// No other operation leaves a trace on an empty database, so no other need make one.
bool StartsADatabase(std::string_view target) {
  constexpr auto kStarters = std::to_array<std::string_view>(
      {"DynamoDB_20120810.CreateTable", "Stator.AdvanceClock", "Stator.FreezeClock",
       "Stator.InjectFault", "Stator.SetReadLag", "Stator.SetExpiryLag", "Stator.SetStatusDelay"});
  return std::find(kStarters.begin(), kStarters.end(), target) != kStarters.end();
}

// Where each access key has a database, the one that unsigned requests to "/" share is here too.
constexpr std::string_view kUnsignedPath = "/unsigned";

bool IsControl(std::string_view target) {
  return target.starts_with("Stator.") && !target.starts_with("Stator.Private.");
}

// Without its query, or slashes at its end.
std::string_view TrimmedPath(const HttpRequest& request) {
  std::string_view path = request.path;
  path = path.substr(0, path.find('?'));
  while (path.ends_with('/')) path.remove_suffix(1);
  return path;
}

std::string SomePathsOf(const Databases& databases) {
  constexpr size_t kMostShown = 10;
  const std::vector<std::string> names = databases.Names();
  std::string paths;
  for (size_t i = 1; i < names.size() && i <= kMostShown; ++i) paths += "/db/" + names[i] + ", ";
  return paths.append(kUnsignedPath).append(names.size() > 1 + kMostShown ? " and more" : "");
}

HttpReply AsHttp(wire::Reply reply) { return {.status = reply.status, .body = reply.body}; }

}  // namespace

std::string NameForCredentialScope(std::string_view authorization) {
  const auto [access_key, region] = ScopeOf(authorization);
  if (access_key.empty() && region.empty()) return {};
  std::string name;
  AppendEscaped(name, access_key);
  name += '_';
  AppendEscaped(name, region);
  return name;
}

bool Router::MayWait(const HttpRequest& request) {
  if (inspector::OwnsPath(request.path)) return true;
  const Options& options = databases_.options();
  // The capacity model holds a transaction's items for a moment, as AWS does.
  if (options.capacity && request.target.find("Transact") != std::string::npos) return true;

  const std::optional<std::string_view> name = DatabaseName(request);
  const std::shared_ptr<ServedDatabase> served = name ? Find(*name) : nullptr;
  // Control operations are never delayed, so ClearFaults need not queue behind those that are.
  if (served != nullptr && HasInjectedLatency(served->database) &&
      !request.target.starts_with("Stator.")) {
    return true;
  }
  if (options.data_dir.empty()) return false;

  const wire::Work work = wire::WorkOf(request.target);
  if (served == nullptr || work == wire::Work::kSlow) return true;
  if (!served->stored || options.sync != SyncMode::kAlways) return false;
  // A read waits too, if it sees a write that is not yet durable.
  return work == wire::Work::kWrites || served->writers > 0;
}

HttpReply Router::Answer(const HttpRequest& request, wire::Session& session) {
  if (const Status site = CheckSite(request, routes_.allowed); !site.ok()) {
    return Refuse(request, site.error(), session, 403);
  }
  HttpReply reply = Route(request, session);
  if (!request.origin.empty()) reply.more_headers += CorsHeaders(request, routes_.allowed.origins);
  if (request.method == Method::kGet) reply.more_headers += kSameSiteHeaders;
  return reply;
}

HttpReply Router::Route(const HttpRequest& request, wire::Session& session) {
  if (inspector::OwnsPath(request.path)) return Inspect(request);
  const std::optional<std::string_view> name = DatabaseName(request);
  if (!name) return Refuse(request, errors::kUnknownPath(request.path), session, 404);
  switch (request.method) {
    case Method::kPost:
      return Call(request, *name, session);
    case Method::kGet:
    case Method::kHead:
      return CheckHealth(request, *name);
    case Method::kOptions:
      return {.status = AllowsOrigin(request, routes_.allowed.origins) ? 200 : 403};
    default:
      return Refuse(request, errors::kUnknownMethod(), session);
  }
}

// `name` is all that follows /db/, so it is "x/ui" for one who looks for the inspector there.
HttpReply Router::CheckHealth(const HttpRequest& request, std::string_view name) {
  const size_t slash = name.find('/');
  if (slash != std::string_view::npos && inspector::OwnsPath(name.substr(slash))) {
    return {404, "The inspector is at /ui/, for every database.\n", "text/plain"};
  }
  Status health;
  if (TrimmedPath(request).empty()) {
    health = databases_.CheckEachStored(CheckWritable);
  } else if (const std::shared_ptr<ServedDatabase> served = Find(name)) {
    health = CheckWritable(served->database);
  }
  if (!health.ok()) {
    own_body_ = "unhealthy: " + health.error().message + "\n";
    return {503, own_body_, "text/plain"};
  }
  // Health checks written for DynamoDB Local want 200 from a GET, or 400 from a HEAD.
  return {request.method == Method::kGet ? 200 : 400, "healthy: Stator\n", "text/plain"};
}

HttpReply Router::Inspect(const HttpRequest& request) {
  const auto find = [this](std::string_view name) -> std::shared_ptr<Database> {
    const std::shared_ptr<ServedDatabase> served = databases_.Find(name);
    if (served == nullptr) return nullptr;
    return {served, &served->database};
  };
  const auto parent_of = [this](std::string_view name) {
    const std::shared_ptr<ServedDatabase> served = databases_.Find(name);
    return served != nullptr ? served->parent : std::nullopt;
  };
  inspector::Reply reply = inspector::NotFound(request.path);
  if (request.method == Method::kGet || request.method == Method::kHead) {
    reply = inspector::Get(request.path);
  } else if (request.method == Method::kPost) {
    reply = inspector::Post(
        request.path, request.body,
        {[this] { return databases_.Names(); }, find, parent_of, databases_.refusals()});
  }
  own_body_ = std::move(reply.body);
  return {reply.status, own_body_, reply.content_type, std::string(inspector::kPolicyHeaders)};
}

HttpReply Router::Call(const HttpRequest& request, std::string_view name, wire::Session& session) {
  // Any guess could be wrong: the client that is meant may not have called yet.
  if (routes_.database_per_key && name.empty() && IsControl(request.target) &&
      TrimmedPath(request).empty()) {
    return AsHttp(session.Refuse(errors::kWhichDatabase(request.target, SomePathsOf(databases_))));
  }
  std::shared_ptr<ServedDatabase> served = Find(name);
  const bool is_blank = served == nullptr && !StartsADatabase(request.target);
  if (served == nullptr) {
    const auto made = is_blank ? databases_.Blank(name) : databases_.FindOrCreate(name);
    if (!made.ok()) return Refuse(request, made.error(), session);
    served = *made;
  }
  const std::string_view region =
      routes_.region ? *routes_.region : ScopeOf(request.authorization).region;
  Snapshots& snapshots = databases_.snapshots();
  snapshots.DropIdle();
  if (request.target.starts_with(Snapshots::kTargetPrefix)) {
    return AsHttp(snapshots.Call(served->database, request.target, request.body, region, session));
  }
  RequestHost host(request, databases_, name, served->database);
  const bool writes = served->stored && wire::WorkOf(request.target) != wire::Work::kReads;
  if (writes) ++served->writers;
  const wire::Reply reply =
      session.Call(served->database, request.target, request.body, &host, region);
  if (writes) --served->writers;
  if (is_blank) {
    for (RecentRequest& recent : RecentRequestsOf(served->database)) {
      if (recent.failed()) databases_.refusals().Add({std::string(name), std::move(recent)});
    }
  }
  if (routes_.trace) routes_.trace->Record(served->database, request.target, request.body, reply);
  return AsHttp(reply);
}

HttpReply Router::Refuse(const HttpRequest& request, const Error& error, wire::Session& session,
                         std::optional<int> status) {
  const wire::Reply reply = session.Refuse(error);
  HttpReply refusal{.status = status.value_or(reply.status), .body = reply.body};
  if (status == 404 && request.target.empty()) return refusal;  // As for a browser's /favicon.ico.
  const auto shown = [](std::string_view text) {
    std::string start(StartOf(text, 512));
    MakeUtf8(start);
    return start;
  };
  const std::string_view name = DatabaseName(request).value_or("");
  databases_.refusals().Add(
      {std::string(CheckDatabaseName(name).ok() ? name : ""),
       {.time = std::chrono::system_clock::now(),
        .operation = shown(request.target.substr(request.target.find('.') + 1)),
        .body = shown(request.body),
        .body_bytes = request.body.size(),
        .error_code = error.code,
        .error_message = shown("HTTP " + std::to_string(refusal.status) + ": " + error.message)}});
  return refusal;
}

std::optional<std::string_view> Router::DatabaseName(const HttpRequest& request) {
  constexpr std::string_view kPrefix = "/db/";
  const std::string_view path = TrimmedPath(request);
  if (routes_.database_per_key && path == kUnsignedPath) return "";
  if (path.starts_with(kPrefix)) return path.substr(kPrefix.size());
  if (!path.empty()) return std::nullopt;
  if (routes_.database_per_key) name_for_key_ = NameForCredentialScope(request.authorization);
  return name_for_key_;
}

std::shared_ptr<ServedDatabase> Router::Find(std::string_view name) {
  std::shared_ptr<ServedDatabase> served = name == last_name_ ? last_found_.lock() : nullptr;
  if (served != nullptr && !served->retired) return served;
  served = databases_.Find(name);
  last_name_ = name;
  last_found_ = served;
  return served;
}

}  // namespace stator::app
