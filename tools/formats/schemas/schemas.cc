#include "tools/formats/schemas/schemas.h"

#include <absl/algorithm/container.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/shown_text.h"
#include "core/try.h"
#include "tools/formats/document.h"
#include "tools/formats/field.h"
#include "tools/formats/schemas/reading.h"
#include "tools/formats/schemas/stack.h"
#include "tools/formats/schemas/table_definition.h"
#include "tools/formats/schemas/variables.h"
#include "tools/formats/text_file.h"

namespace stator::app {
namespace formats {
namespace {

constexpr std::string_view kSchemaMembers[] = {"AWSTemplateFormatVersion",
                                               "Resources",
                                               "service",
                                               "resources",
                                               "Table",
                                               "TableDescription",
                                               "KeySchema",
                                               "AttributeDefinitions"};

constexpr size_t kMostLacksTold = 20;
constexpr char kTablesLeftOut[] = "Any tables in it are left out";

Status ReadTemplateFile(const std::filesystem::path& path, const Field& passed, Reading& reading);

bool Mentions(const Node& node, std::string_view word) {
  const Node::Refs children = node.Children();
  return node.text.find(word) != std::string::npos ||
         absl::c_any_of(children, [&](const Node& child) { return Mentions(child, word); });
}

// Whether a resource of an unknown type seems to make a table, or to write items when deployed.
bool SeemsToMakeData(const std::string& type, const Node& resource) {
  const Node* properties = resource.Find("Properties");
  if (properties == nullptr || type.starts_with("AWS::")) return false;
  return absl::StrContains(type, "Dynamo") || properties->Find("KeySchema") != nullptr ||
         properties->Find("keySchema") != nullptr ||
         absl::c_any_of(std::array{"utItem", "atchWriteItem"},
                        [&](const char* call) { return Mentions(*properties, call); });
}

// The CDK notes where it put a nested stack's template. Amplify keeps those in stacks/, and ends
// each one's URL with its name. Empty if nothing tells.
std::string TemplateFileOf(const Field& resource) {
  const Field properties = resource["Properties"];
  const Result<std::string> named = resource["Metadata"]["aws:asset:path"]
                                        .Or(properties["TemplateURL"])
                                        .Or(properties["Location"])
                                        .Text();
  if (named.ok()) return absl::StrContains(*named, "://") ? "" : *named;
  const Node* last =
      properties.is(Node::Kind::kMap) ? (*properties.node())->Find("TemplateURL") : nullptr;
  while (last != nullptr && !last->Children().empty()) last = &last->Children().back().get();
  if (last == nullptr || !last->text.ends_with(".json")) return "";
  return "stacks/" + std::filesystem::path(last->text).filename().string();
}

class ResourceReader {
 public:
  ResourceReader(Stack& stack, Variables& variables, Reading& reading)
      : stack_(stack), variables_(variables), reading_(reading) {}

  Status Read(const Field& resource) {
    if (resource.name().starts_with("Fn::")) {
      reading_.Note(resource.place(), resource.name() + " is not expanded. " + kTablesLeftOut);
      return {};
    }
    if (!resource["Type"].exists()) return {};
    const Result<std::string> type = resource["Type"].Text();
    if (!type.ok()) return reading_.DoWithout(type.status(), resource.name() + " is left out");
    const bool is_nested =
        *type == "AWS::CloudFormation::Stack" || *type == "AWS::Serverless::Application";
    const std::optional<Dialect> dialect = DialectOf(*type);
    if (!is_nested && !dialect) {
      if (SeemsToMakeData(*type, **resource.node())) {
        reading_.Note(resource.place(), resource.name() + " is a " + *type +
                                            ". Any table or items that it makes are left out");
      }
      return {};
    }
    if (const Field condition = resource["Condition"]; condition.exists()) {
      const Result<bool> holds = stack_.Holds(condition);
      if (!holds.ok())
        return is_nested ? reading_.DoWithout(holds.status(), resource.name() + " is left out")
                         : holds.status();
      if (!*holds) {
        reading_.Note(condition.place(), resource.name() + " is left out, since its condition " +
                                             *condition.Text() + " is false");
        return {};
      }
    }
    return is_nested ? ReadNestedStack(resource) : ReadTableResource(resource, *dialect);
  }

 private:
  Status ReadNestedStack(const Field& resource) {
    if (const std::string file = TemplateFileOf(resource); !file.empty()) {
      Status read =
          ReadTemplateFile(variables_.PathOf(file), resource["Properties"]["Parameters"], reading_);
      if (!IsUnresolved(read)) return read;
    }
    reading_.Note(resource.place(), resource.name() +
                                        " is a nested stack whose template is not found here. " +
                                        kTablesLeftOut + ", unless you load its template too");
    return {};
  }

  Status ReadTableResource(const Field& resource, Dialect dialect) {
    STATOR_ASSIGN(const std::string name, stack_.TableName(resource));
    const Field properties = resource["Properties"];
    Field further = resource.Absent();
    if (dialect == Dialect::kSimpleTable) {
      further = stack_.Find("Globals", "SimpleTable", resource.place());
    } else if (dialect == Dialect::kGlobalTable) {
      STATOR_ASSIGN(further, LocalReplica(properties["Replicas"], name));
    }
    STATOR_ASSIGN(reading_.findings().tables.emplace_back(),
                  ReadTable({dialect, name, resource.place(), properties, further}, reading_));
    return {};
  }

  // The replica in the stack's region, or else the first.
  Result<Field> LocalReplica(const Field& replicas, const std::string& table) {
    const Result<std::vector<Field>> all = replicas.Elements();
    STATOR_TRY(reading_.DoWithout(all.status(), table + " is made without its replica's settings"));
    if (!all.ok() || all->empty()) return replicas.Absent();
    const std::optional<std::string> given = reading_.Parameter("AWS::Region");
    const Result<std::string> here = given ? *given : variables_.Region();
    const auto local = std::find_if(all->begin(), all->end(), [&](const Field& replica) {
      const Result<std::string> region = replica["Region"].Text();
      return region.ok() && here.ok() && *region == *here;
    });
    const Field& chosen = local == all->end() ? all->front() : *local;
    if (all->size() > 1) {
      reading_.Note(chosen.place(), table + " is made as this replica, without the others");
    }
    return chosen;
  }

  Stack& stack_;
  Variables& variables_;
  Reading& reading_;
};

Status AddParts(const Field& parts, Stack& stack, Reading& reading) {
  STATOR_ASSIGN(const std::vector<Field> each,
                parts.is(Node::Kind::kList) ? parts.Elements() : std::vector{parts});
  for (const Field& part : each) {
    const Status added = part.node().ok() ? stack.AddPart(*part.node()) : part.node().status();
    STATOR_TRY(each.size() == 1 ? added : reading.DoWithout(added, kTablesLeftOut));
  }
  return {};
}

// `parts` is a CloudFormation template, or a list of its parts.
Status ReadTemplateTables(const Field& parts, const Field& passed, Variables& variables,
                          Reading& reading) {
  Stack stack(reading, variables, passed);
  STATOR_TRY(AddParts(parts, stack, reading));
  STATOR_TRY(stack.ExpandLoops());

  // What each table lacks is told at once, so that one more run can supply it all.
  std::vector<std::string> lacking;
  ResourceReader reader(stack, variables, reading);
  for (const std::string& name : stack.NamesIn("Resources")) {
    const Status read = reader.Read(stack.Find("Resources", name, parts.place()));
    if (!IsUnresolved(read)) STATOR_TRY(read);
    if (!read.ok() && std::count(lacking.begin(), lacking.end(), read.error().message) == 0) {
      lacking.push_back(read.error().message);
    }
    if (lacking.size() == kMostLacksTold) break;
  }
  if (lacking.empty()) return {};
  return Error{ErrorCode::kValidation, absl::StrJoin(lacking, "\n")};
}

Status ReadLoneTable(const Field& table, Reading& reading) {
  const bool is_description = table["TableStatus"].exists() || table["TableArn"].exists() ||
                              table["BillingModeSummary"].exists() ||
                              table["ProvisionedThroughput"]["NumberOfDecreasesToday"].exists();
  STATOR_ASSIGN(const std::string name, table["TableName"].Text());
  const Dialect dialect = is_description ? Dialect::kDescription : Dialect::kTable;
  STATOR_ASSIGN(reading.findings().tables.emplace_back(),
                ReadTable({dialect, name, table.place(), table, table.Absent()}, reading));
  return {};
}

// The parameters that Amplify writes, {NAME: VALUE}, or those that the AWS CLI takes:
// {"Parameters": {NAME: VALUE}} and [{"ParameterKey": NAME, "ParameterValue": VALUE}].
Result<Field> ReadParameterFile(const Field& root, Reading& reading) {
  const std::filesystem::path& path = reading.options().parameter_file;
  if (path.empty()) return root.Absent();
  STATOR_ASSIGN(const NodePtr document, reading.Document(path, root.place()));
  reading.Note(root.place(), "its parameters take the values in " + path.string());
  const Field file(document);
  if (!file.is(Node::Kind::kList)) return file["Parameters"].Or(file);
  Node values{Node::Kind::kMap, file.place()};
  STATOR_ASSIGN(const std::vector<Field> pairs, file.Elements());
  for (const Field& pair : pairs) {
    STATOR_ASSIGN(const std::string name, pair["ParameterKey"].Text());
    STATOR_ASSIGN(values.members[name], pair["ParameterValue"].node());
  }
  return Field(std::make_shared<Node>(std::move(values)));
}

// {table: NAME, sources: [FILE...], rawsources: [FILE...]}. Each file shows whether it is typed.
Status ReadSeed(const Field& seed, const Variables& variables, Reading& reading) {
  STATOR_ASSIGN(const std::string table, seed["table"].Text());
  for (const Field& list : {seed["sources"], seed["rawsources"]}) {
    STATOR_ASSIGN(const auto files,
                  list.is(Node::Kind::kText) ? std::vector{list} : list.Elements());
    for (const Field& file : files) {
      STATOR_ASSIGN(const std::string name, file.Text());
      reading.findings().seeds.push_back({table, variables.PathOf(name).string()});
    }
  }
  return {};
}

// The seeds of the plugins serverless-dynamodb and serverless-dynamodb-local come in categories.
// All are loaded, unless `start.seed` or the option `seed` lists some.
Status ReadSeeds(Variables& variables, Reading& reading) {
  const Field custom = variables.Root()["custom"];
  if (!custom.is(Node::Kind::kMap)) return custom.node().status();
  for (const char* other : {"additionalStacks", "seed"}) {
    if (!custom[other].is(Node::Kind::kMap)) continue;
    reading.Note(custom[other].place(),
                 std::string(other) + " is for a plugin. Any tables or items in it are left out");
  }
  const Field plugin = custom["serverless-dynamodb"].Or(custom["dynamodb"]);
  if (!plugin.is(Node::Kind::kMap) || !plugin["seed"].exists()) return plugin.node().status();
  const Result<std::string> started = plugin["start"]["seed"].Text();
  const std::string chosen = reading.Parameter("seed").value_or(started.ok() ? *started : "true");
  const std::vector<std::string> wanted = absl::StrSplit(chosen, ',');

  STATOR_ASSIGN(const std::vector<std::string> categories, plugin["seed"].Names());
  for (const std::string& name : categories) {
    const Field category = plugin["seed"][name];
    if (chosen != "true" && chosen != "false" && !absl::c_linear_search(wanted, name)) {
      reading.Note(
          category.place(),
          absl::StrCat("the seeds of ", name, " are left out. --param seed=", name, " loads them"));
      continue;
    }
    STATOR_ASSIGN(const std::vector<Field> seeds, category["sources"].Elements());
    if (seeds.empty())
      reading.Note(category.place(), name + " lists no `sources`, so it seeds nothing");
    for (const Field& seed : seeds)
      STATOR_TRY(reading.DoWithout(ReadSeed(seed, variables, reading), "This seed is left out"));
  }
  return {};
}

// The CDK never clears its folder, so only its manifest tells which templates are current. Each
// stage of an app has a folder and a manifest of its own.
Status ReadCdkManifest(const Field& artifacts, const Variables& variables, Reading& reading) {
  STATOR_ASSIGN(const std::vector<std::string> names, artifacts.Names());
  for (const std::string& name : names) {
    const Field properties = artifacts[name]["properties"];
    const Field stage = properties["directoryName"];
    if (!properties["templateFile"].Or(stage).exists()) continue;
    STATOR_ASSIGN(const std::string file, properties["templateFile"].Or(stage).Text());
    const Status read =
        ReadTemplateFile(variables.PathOf(stage.exists() ? file + "/manifest.json" : file),
                         artifacts.Absent(), reading);
    if (IsUnresolved(read)) return Fault(properties.place(), read.error().message);
    STATOR_TRY(read);
  }
  return {};
}

// The error is an unresolved one just if the file cannot be had.
Status ReadTemplateFile(const std::filesystem::path& path, const Field& passed, Reading& reading) {
  STATOR_ASSIGN(const NodePtr document, reading.Document(path, passed.place()));
  Variables variables(reading, document, path.parent_path());
  const Field root = variables.Root();
  return reading
      .Resolve(document.get(), passed.place(),
               [&]() -> Result<NodePtr> {
                 const Status read = root["artifacts"].exists()
                                         ? ReadCdkManifest(root["artifacts"], variables, reading)
                                         : ReadTemplateTables(root, passed, variables, reading);
                 if (!read.ok()) return Error{ErrorCode::kValidation, read.error().message};
                 return NodePtr(document);
               })
      .status();
}

Status ReadAnyKind(Variables& variables, Reading& reading) {
  const Field root = variables.Root();
  if (!root.exists()) return root.Fault("is empty");
  if (root.is(Node::Kind::kMap)) {
    if (root["terraform_version"].exists()) return ReadTerraform(*root.node(), reading);
    if (root["Resources"].exists()) {
      STATOR_ASSIGN(const Field passed, ReadParameterFile(root, reading));
      return ReadTemplateTables(root, passed, variables, reading);
    }
    if (root["resources"].exists() || root["service"].exists()) {
      STATOR_TRY(ReadTemplateTables(root["resources"], root.Absent(), variables, reading));
      return reading.DoWithout(ReadSeeds(variables, reading), "Any seeds in it are left out");
    }
    if (root["AWSTemplateFormatVersion"].exists()) return {};
    if (root["artifacts"].exists() && root["version"].exists())
      return ReadCdkManifest(root["artifacts"], variables, reading);
    if (const Field wrapped = root["Table"].Or(root["TableDescription"]); wrapped.exists()) {
      for (const Node& other : (*root.node())->Children()) {
        if (!other.elements.empty())
          reading.Note(other.place, other.name + " is left out. Give items a file of their own");
      }
      return ReadLoneTable(wrapped, reading);
    }
    if (root["KeySchema"].exists() || root["AttributeDefinitions"].exists())
      return ReadLoneTable(root, reading);
  }
  return Fault(root.place(),
               "this is not a schema. A template has Resources, a serverless.yml has service, and "
               "a table has KeySchema");
}

Status ReadModelTables(const Field& list, Reading& reading) {
  STATOR_ASSIGN(const std::vector<Field> tables, list.Elements());
  for (const Field& table : tables) {
    if (list.name() != "DataModel") {
      STATOR_TRY(ReadLoneTable(table, reading));
      continue;
    }
    STATOR_ASSIGN(reading.findings().tables.emplace_back(), ReadWorkbenchTable(table));
  }
  return {};
}

Result<Schemas> ReadDocument(std::string_view text, const std::filesystem::path& file,
                             const SchemaOptions& options) {
  STATOR_ASSIGN(const NodePtr document, ParseDocument(text, file.string()));
  Reading reading(options);
  Variables variables(reading, document, file.parent_path());
  STATOR_TRY(ReadAnyKind(variables, reading));
  Schemas& found = reading.findings();
  if (found.tables.empty()) found.notes.push_back(file.string() + ": it defines no tables");
  return std::move(found);
}

}  // namespace
}  // namespace formats

bool IsSchemaMember(std::string_view name) {
  return absl::c_linear_search(formats::kSchemaMembers, name);
}

Result<Schemas> ReadSchemas(std::string_view text, const std::filesystem::path& file,
                            const SchemaOptions& options) {
  Result<Schemas> found = formats::ReadDocument(text, file, options);
  if (!found.ok()) return Error{ErrorCode::kValidation, found.error().message};
  return found;
}

Result<Schemas> ReadModel(std::string_view text, const std::filesystem::path& file) {
  STATOR_ASSIGN(
      const formats::NodePtr document,
      formats::ParseJson(text, formats::Place::StartOf(file.string()), {"TableData", "data"}));
  const SchemaOptions no_options;
  formats::Reading reading(no_options);
  const formats::Field root(document);
  if (root.is(formats::Node::Kind::kList)) STATOR_TRY(formats::ReadModelTables(root, reading));
  for (const formats::Node& member : document->Children()) {
    if (member.name == "DataModel" || member.name == "tables")
      STATOR_TRY(formats::ReadModelTables(root[member.name], reading));
  }
  if (!reading.findings().tables.empty()) return std::move(reading.findings());
  return FileFault(file.string(),
                   "it has no tables under DataModel, as a NoSQL Workbench model has");
}

}  // namespace stator::app
