// The WebAssembly module's exports: the engine, as bytes in and bytes out. src/engine.js calls
// them in Node, and tools/inspector/playground/engine.js in a browser.
//
// A call goes:  stator_begin gives a buffer  ->  the caller fills it with texts, a NUL after each
// but the last  ->  stator_open, _call, _load, _diff or _post  ->  stator_reply and its size.

#include <absl/strings/str_split.h>
#include <emscripten.h>

#include <chrono>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bindings/node/native/playground.h"
#include "engine/wire/json.h"
#include "engine/wire/json_writer.h"
#include "engine/wire/session.h"
#include "tools/transfer/import/load.h"

namespace stator::node {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

// JavaScript gives the time with each call, so fake timers move it. Its one thread must not sleep,
// so pauses are added up, and the caller holds the reply back for that long.
struct CallersClock final : Clock {
  Timestamp Now() const override { return now; }
  bool Sleep(std::chrono::nanoseconds time) const override {
    pause += time;
    return true;
  }

  Timestamp now{};
  mutable Milliseconds pause{};
};

// An instance of the module has one thread, and runs one call at a time.
struct CurrentCall {
  std::shared_ptr<CallersClock> clock = std::make_shared<CallersClock>();
  wire::Session session;
  std::string input;
  std::string own_reply;
  std::string_view reply;
};

CurrentCall& Current() {
  static CurrentCall call;
  return call;
}

// The first `count` texts of the input. The last may hold NULs.
std::vector<std::string_view> Texts(size_t size, int count) {
  const absl::string_view input(Current().input.data(), size);
  std::vector<std::string_view> texts;
  for (const absl::string_view text : absl::StrSplit(input, absl::MaxSplits('\0', count - 1))) {
    texts.emplace_back(text.data(), text.size());
  }
  texts.resize(count);
  return texts;
}

int Answer(int status, std::string text) {
  Current().reply = Current().own_reply = std::move(text);
  return status;
}

Result<std::string> LoadAndListWarnings(Database& database, wire::Json settings,
                                        std::string_view bytes) {
  const auto text = [&](std::string_view name) {
    return std::string(settings.Find(name).value().AsString());
  };
  const auto is_set = [&](std::string_view name) { return settings.Find(name).has_value(); };
  app::LoadOptions options{.table = text("table"), .key = text("key")};
  for (const wire::JsonMember& member : settings.Find("parameters").value().members()) {
    options.parameters.emplace(member.name, member.value.AsString());
  }
  if (is_set("overwrite")) options.if_table_exists = app::IfTableExists::kOverwrite;
  std::string warnings;
  options.on_warning = [&](const std::string& line) { warnings += line + "\n"; };
  const auto loaded = is_set("inMemory") ? app::LoadBytes(database, text("path"), bytes, options)
                                         : app::Load(database, {text("path")}, options);
  if (!loaded.ok()) return loaded.error();
  return warnings;
}

}  // namespace

extern "C" {

// `now` is in milliseconds since 1970. Gives room for `size` bytes of input.
EMSCRIPTEN_KEEPALIVE char* stator_begin(double now, size_t size) {
  CurrentCall& call = Current();
  call.clock->now = Timestamp(std::chrono::round<Timestamp::duration>(Milliseconds(now)));
  call.clock->pause = {};
  if (call.input.size() < size) call.input.resize(size);
  return call.input.data();
}

EMSCRIPTEN_KEEPALIVE const char* stator_reply() { return Current().reply.data(); }
EMSCRIPTEN_KEEPALIVE size_t stator_reply_size() { return Current().reply.size(); }
// How many milliseconds the last call would have slept.
EMSCRIPTEN_KEEPALIVE double stator_pause() { return Current().clock->pause.count(); }

// The input is the region. A negative `max_memory` asks for the default.
EMSCRIPTEN_KEEPALIVE Database* stator_open(size_t size, double max_memory) {
  Options options{.clock = Current().clock, .region = std::string(Texts(size, 1)[0])};
  if (max_memory >= 0) options.max_memory = static_cast<size_t>(max_memory);
  return new Database(options);
}

EMSCRIPTEN_KEEPALIVE Database* stator_fork(Database* database) {
  return new Database(database->Fork());
}

EMSCRIPTEN_KEEPALIVE void stator_close(Database* database) { delete database; }

// The input is the target, the region and the body. Gives HTTP's status.
EMSCRIPTEN_KEEPALIVE int stator_call(Database* database, size_t size) {
  const std::vector<std::string_view> texts = Texts(size, 3);
  const wire::Reply reply =
      Current().session.Call(*database, texts[0], texts[2], /*host=*/nullptr, texts[1]);
  Current().reply = reply.body;
  return reply.status;
}

// The input is the settings, in JSON, and the file's bytes if it is in memory. Gives 200 with a
// line for each warning, or 400 with the error's message.
EMSCRIPTEN_KEEPALIVE int stator_load(Database* database, size_t size) try {
  const std::vector<std::string_view> texts = Texts(size, 2);
  wire::JsonParser parser;
  const auto warnings = LoadAndListWarnings(*database, parser.Parse(texts[0]).value(), texts[1]);
  return warnings.ok() ? Answer(200, *warnings) : Answer(400, warnings.error().message);
} catch (const std::exception& exception) {
  return Answer(400, exception.what());
}

EMSCRIPTEN_KEEPALIVE int stator_diff(Database* before, Database* after) {
  return Answer(200, wire::DiffAsJson(*before, *after));
}

// Takes over `database`, and lasts as long as the module.
EMSCRIPTEN_KEEPALIVE Playground* stator_open_playground(Database* database) {
  return new Playground(std::shared_ptr<Database>(database));
}

// The input is a database's name. Gives null if there is no such database.
EMSCRIPTEN_KEEPALIVE Database* stator_find(Playground* playground, size_t size) {
  return playground->Find(Texts(size, 1)[0]).get();
}

// The input is the path, the target and the body. Gives HTTP's status.
EMSCRIPTEN_KEEPALIVE int stator_post(Playground* playground, size_t size) {
  const std::vector<std::string_view> texts = Texts(size, 3);
  Playground::Reply reply = playground->Post(texts[0], texts[1], texts[2]);
  return Answer(reply.status, std::move(reply.body));
}

}  // extern "C"

}  // namespace stator::node
