#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/wire/session.h"
#include "stator/database.h"
#include "tools/server/databases.h"
#include "tools/server/http.h"
#include "tools/server/site_guard.h"
#include "tools/server/trace_writer.h"

namespace stator::app {

// The name of the database for the access key and region that signed a request:
//
//   "AWS4-HMAC-SHA256 Credential=alice/20260101/eu-west-1/dynamodb/aws4_request, ..."
//
// gives "alice_eu-west-1". An unsigned request gets "", the default database.
std::string NameForCredentialScope(std::string_view authorization);

struct Routes {
  // Whether "/" is a different database for each access key and region, as in DynamoDB Local.
  bool database_per_key = false;
  // If set, every request is of this region, whichever it is signed for. It may be empty, for none.
  std::optional<std::string> region{};
  AllowedSites allowed{};
  // If set, it is told of every request to a database.
  std::shared_ptr<TraceWriter> trace{};
};

// Answers one connection's requests, one at a time.
class Router {
 public:
  Router(Databases& databases, const Routes& routes) : databases_(databases), routes_(routes) {}

  // Whether answering might leave the thread waiting, as for an fsync or an injected latency.
  bool MayWait(const HttpRequest& request);
  // The reply's body is valid until the session is next used.
  HttpReply Answer(const HttpRequest& request, wire::Session& session);

 private:
  HttpReply Route(const HttpRequest& request, wire::Session& session);
  HttpReply CheckHealth(const HttpRequest& request, std::string_view name);
  HttpReply Inspect(const HttpRequest& request);
  HttpReply Call(const HttpRequest& request, std::string_view name, wire::Session& session);
  // Answers with an error of the server's own, and notes it for the inspector.
  HttpReply Refuse(const HttpRequest& request, const Error& error, wire::Session& session,
                   std::optional<int> status = {});
  // None if the request's path is not a database's.
  std::optional<std::string_view> DatabaseName(const HttpRequest& request);
  // Null if there is none yet.
  std::shared_ptr<ServedDatabase> Find(std::string_view name);

  Databases& databases_;
  const Routes& routes_;
  std::string name_for_key_;
  std::string own_body_;  // Of a reply that the session did not write.

  // The last lookup. It is weak so that an idle connection keeps no dropped database in memory.
  std::string last_name_;
  std::weak_ptr<ServedDatabase> last_found_;
};

}  // namespace stator::app
