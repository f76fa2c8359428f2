#include "tools/inspector/inspector.h"

#include <array>
#include <exception>
#include <optional>
#include <utility>

#include "core/blob.h"
#include "core/key_encoding.h"
#include "core/packed.h"
#include "core/try.h"
#include "engine/tooling/inspection.h"
#include "engine/tooling/tooling.h"
#include "engine/wire/error_reply.h"
#include "engine/wire/json_writer.h"
#include "engine/wire/shape_reader.h"
#include "tools/inspector/errors.h"
#include "tools/inspector/views.h"
#include "tools/output/embedded.h"

namespace stator::app::inspector {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kTypeByEnding{{
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
}};

using View = Status (*)(const Look& look, Answer& answer);
constexpr std::array<std::pair<std::string_view, View>, 8> kViews{{
    {"api/tables", ShowTables},
    {"api/items", ShowItems},
    {"api/changes", ShowChanges},
    {"api/entities", ShowEntities},
    {"api/query", ShowQuery},
    {"api/requests", ShowRequests},
    {"api/heat", ShowHeat},
    {"api/tree", ShowTree},
}};

Reply Refusal(int status, const Error& error) {
  wire::JsonWriter json;
  wire::WriteError(error, json);
  return {status, "application/json", std::string(json.text())};
}

// "/ui/api/tree?a" gives "api/tree".
std::string_view NameInPath(std::string_view path) {
  return path.substr(0, path.find('?')).substr(path.starts_with("/ui/") ? 4 : 3);
}

Status Show(View view, std::string_view question, const Subjects& subjects, Answer& answer) {
  try {
    STATOR_ASSIGN(const Look look, Look::Take(question, subjects));
    answer.OpenObject();
    STATOR_TRY(view(look, answer));
    answer.CloseObject();
    return {};
  } catch (const std::exception& exception) {  // Such as running out of memory.
    return Error{ErrorCode::kInternalServerError, exception.what()};
  }
}

}  // namespace

void Describe(auto& shape, ScratchWrite& write) {
  shape.Required("item", write.item);
  shape.Optional("deletes", write.deletes);
  shape.Optional("continues", write.continues);
}

void Describe(auto& shape, Question& question) {
  shape.Optional("database", question.database);
  shape.Optional("table", question.table);
  shape.Optional("index", question.index);
  shape.Optional("partition", question.partition);
  shape.Optional("after", question.after);
  shape.Optional("from", question.from);
  shape.Optional("backward", question.backward);
  shape.Optional("operation", question.operation);
  shape.Optional("request", question.request);
  shape.Optional("seconds", question.seconds);
  shape.Optional("skip", question.skip);
  shape.Optional("path", question.path);
  shape.Optional("beside", question.beside);
  shape.Optional("fanout", question.fanout);
  shape.Optional("writes", question.writes);
}

Result<Look> Look::Take(std::string_view question_json, const Subjects& subjects) {
  wire::JsonParser parser;
  STATOR_ASSIGN(const wire::Json json, parser.Parse(question_json));
  Question question;
  STATOR_TRY(wire::ShapeReader().Read(json, question));
  STATOR_ASSIGN(auto database, FindDatabase(subjects, question.database));
  return Look{std::move(question), subjects, std::move(database)};
}

Result<Table> Look::CopyTableOf(Database& other) const {
  Database copy = UnobservedCopy(other);
  std::optional<Table> table = CopyOfTable(copy, question.table);
  if (!table) return errors::kNoTableToInspect(question.table);
  return std::move(*table);
}

Result<const Index*> Look::IndexOf(const Table& table) const {
  const Index* index = question.index.empty() ? &table.primary() : table.FindIndex(question.index);
  if (index == nullptr) return errors::kNoIndexToInspect(table.name(), question.index);
  return index;
}

Result<std::shared_ptr<Database>> FindDatabase(const Subjects& subjects, std::string_view name) {
  std::shared_ptr<Database> database = subjects.find(name);
  if (database != nullptr) return database;
  // One that was never made is still there to look at, empty, if a request to it has failed.
  for (const Refusals::Entry& refusal : subjects.refusals.NewestFirst()) {
    if (refusal.database == name) return std::make_shared<Database>();
  }
  return errors::kNoDatabaseToInspect(name);
}

Result<std::vector<ValueView>> KeyValues(std::span<const KeyAttribute> attributes,
                                         const Item& item) {
  std::vector<ValueView> values;
  for (const KeyAttribute& attribute : attributes) {
    values.push_back(item[attribute.name]);
    if (values.back().type() != attribute.type || Payload(values.back()).empty()) {
      return errors::kNeedsKeyValue(TypeName(attribute.type), attribute.name);
    }
  }
  return values;
}

Result<std::string> PartitionKeyOf(const Index& index, const Item& item) {
  STATOR_ASSIGN(const auto values, KeyValues(index.layout().partition_attributes(), item));
  return index.layout().EncodePartition(values);
}

Item PartitionKeyItem(const Index& index, const Partition& partition) {
  std::vector<Attribute> key;
  partition.Walk({}, Direction::kForward, [&](const Blob& first) {
    for (const KeyAttribute& attribute : index.layout().partition_attributes()) {
      key.emplace_back(attribute.name, first[attribute.name]);
    }
    return false;
  });
  return Item(key);
}

bool OwnsPath(std::string_view path) {
  return path.starts_with("/ui") && (path.size() == 3 || path[3] == '/' || path[3] == '?');
}

Reply Get(std::string_view path) {
  const std::string_view name = NameInPath(path);
  const std::string file = "inspector/page/" + std::string(name.empty() ? "index.html" : name);
  const std::optional<std::string_view> content = EmbeddedContent(file);
  for (const auto& [ending, type] : kTypeByEnding) {
    if (content && file.ends_with(ending)) return {200, type, std::string(*content)};
  }
  return NotFound(path);
}

Reply Post(std::string_view path, std::string_view question, const Subjects& subjects) {
  for (const auto& [name, view] : kViews) {
    if (name != NameInPath(path)) continue;
    Answer answer;
    const Status status = Show(view, question, subjects, answer);
    if (!status.ok()) return Refusal(400, status.error());
    return {200, "application/json", std::string(answer.text())};
  }
  return NotFound(path);
}

Reply NotFound(std::string_view path) { return Refusal(404, errors::kNotInInspector(path)); }

}  // namespace stator::app::inspector
