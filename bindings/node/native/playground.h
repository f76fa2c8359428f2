#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/wire/session.h"
#include "tools/inspector/inspector.h"

namespace stator::node {

// What the inspector's page needs of a server, with no socket: databases by name, and the answers
// to its POST requests.
class Playground {
 public:
  struct Reply {
    int status;  // HTTP's.
    std::string body;
  };

  // Takes `database` as the default one.
  explicit Playground(std::shared_ptr<Database> database) {
    databases_[""].database = std::move(database);
  }

  // `path` is /ui/api/VIEW, / or /db/NAME. `target` is the X-Amz-Target header.
  Reply Post(std::string_view path, std::string_view target, std::string_view body);

  // Null if there is none of that name.
  std::shared_ptr<Database> Find(std::string_view name) const;

 private:
  class RequestHost;
  struct Named {
    std::shared_ptr<Database> database;
    std::optional<std::string> parent;
  };

  Reply Inspect(std::string_view path, std::string_view question) const;

  std::map<std::string, Named, std::less<>> databases_;
  app::inspector::Refusals no_refusals_;
  wire::Session session_;
};

}  // namespace stator::node
