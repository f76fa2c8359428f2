#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "stator/database.h"
#include "stator/error.h"

namespace stator {
class Recording;
struct Origin;
}  // namespace stator

namespace stator::wire {

// What a request can ask of the server that it came through.
class Host {
 public:
  virtual ~Host() = default;

  // The host and port by which the client reached the server.
  virtual std::string Address() const = 0;
  // Serves a fork of the request's database under `name`.
  virtual Status Fork(std::string_view name) = 0;
  // Stops serving the request's database, and deletes it.
  virtual Status Drop() = 0;
};

struct Reply {
  int status;             // HTTP's: 200, 400 or 500.
  std::string_view body;  // JSON. Valid until the session's next call.
};

// DynamoDB's JSON protocol, without the HTTP. A session serves one thread, and keeps its buffers
// from one call to the next, so that a small request allocates next to nothing.
class Session {
 public:
  Session();
  ~Session();

  // `target` is the X-Amz-Target header, such as "DynamoDB_20120810.GetItem". Whatever goes wrong
  // comes back as DynamoDB's error reply. `region` is the request's, and a table that it makes is
  // of that region. With none, it sees every region's tables, and those that it makes show in all.
  Reply Call(Database& database, std::string_view target, std::string_view body,
             Host* host = nullptr, std::string_view region = {});

  // The reply for an error found before there was a database to call.
  Reply Refuse(const Error& error);

 private:
  struct Buffers;

  Status Run(Database& database, std::string_view target, std::string_view body, Host* host,
             Recording& recording, Origin& origin);

  std::unique_ptr<Buffers> buffers_;
  bool oversized_ = false;
};

// The items that differ, as a list of {"TableName", "Key", "Old", "New"}. It is no operation, since
// a request names only one database.
std::string DiffAsJson(Database& before, Database& after);

// What an operation does, as far as a server needs to know in order to schedule it.
enum class Work { kReads, kWrites, kSlow };
Work WorkOf(std::string_view target);

}  // namespace stator::wire
