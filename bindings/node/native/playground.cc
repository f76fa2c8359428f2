#include "bindings/node/native/playground.h"

#include <vector>

#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "tools/inspector/errors.h"

namespace stator::node {

class Playground::RequestHost final : public wire::Host {
 public:
  RequestHost(Playground& playground, std::string_view name)
      : playground_(playground), name_(name) {}

  std::string Address() const override { return "localhost"; }

  Status Fork(std::string_view name) override {
    STATOR_TRY(CheckDatabaseName(name));
    playground_.databases_[std::string(name)] = {
        std::make_shared<Database>(playground_.Find(name_)->Fork()), name_};
    return {};
  }

  // The default database always exists, so dropping it empties it.
  Status Drop() override {
    if (name_.empty()) return playground_.Find(name_)->Reset();
    playground_.databases_.erase(name_);
    return {};
  }

 private:
  Playground& playground_;
  std::string name_;
};

Playground::Reply Playground::Post(std::string_view path, std::string_view target,
                                   std::string_view body) {
  if (app::inspector::OwnsPath(path)) return Inspect(path, body);
  const std::string_view name = path.starts_with("/db/") ? path.substr(4) : "";
  const std::shared_ptr<Database> database = Find(name);
  RequestHost host(*this, name);
  const wire::Reply reply = database != nullptr
                                ? session_.Call(*database, target, body, &host)
                                : session_.Refuse(errors::kNoDatabaseToInspect(name));
  return {reply.status, std::string(reply.body)};
}

std::shared_ptr<Database> Playground::Find(std::string_view name) const {
  const auto found = databases_.find(name);
  return found != databases_.end() ? found->second.database : nullptr;
}

Playground::Reply Playground::Inspect(std::string_view path, std::string_view question) const {
  const auto names = [this] {
    std::vector<std::string> all;
    all.reserve(databases_.size());
    for (const auto& [name, named] : databases_) all.push_back(name);
    return all;
  };
  const auto find = [this](std::string_view name) { return Find(name); };
  const auto parent_of = [this](std::string_view name) {
    const auto found = databases_.find(name);
    return found != databases_.end() ? found->second.parent : std::nullopt;
  };
  app::inspector::Reply reply =
      app::inspector::Post(path, question, {names, find, parent_of, no_refusals_});
  return {reply.status, std::move(reply.body)};
}

}  // namespace stator::node
