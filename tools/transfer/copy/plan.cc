#include "tools/transfer/copy/plan.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <chrono>
#include <filesystem>
#include <iostream>
#include <set>

#include "core/packed.h"
#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "tools/formats/data/record.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "tools/transfer/copy/mapping.h"

namespace stator::app::copy {
namespace {

bool StaysInOnePlace(const CopyRequest& request) {
  if (!request.to.given()) return true;
  if (!request.to.url.empty()) return request.to.url == request.from.url;
  std::error_code missing;
  return std::filesystem::equivalent(request.from.data_dir, request.to.data_dir, missing);
}

// Opening it for writing would make it one.
bool IsNotYetDataFolder(const std::string& path) {
  return !path.empty() && !FindDatabaseFolders(path).ok();
}

}  // namespace

Result<Route> Route::Open(const CopyRequest& request) {
  const EndpointUse target_use = request.dry_run ? EndpointUse::kRead : EndpointUse::kWrite;
  const bool one_place = StaysInOnePlace(request);
  Route route;
  STATOR_ASSIGN(route.source,
                OpenEndpoint(request.from, one_place ? target_use : EndpointUse::kRead));
  route.streams = route.target = route.source;
  if (!request.streams_url.empty()) {
    STATOR_ASSIGN(route.streams, OpenRemoteEndpoint(request.streams_url));
  }
  if (one_place) return route;
  if (IsNotYetDataFolder(request.to.data_dir)) {
    route.stand_in = std::make_unique<Database>();
    route.target = EndpointOf(*route.stand_in);
  } else {
    STATOR_ASSIGN(route.target,
                  OpenEndpoint({request.to.url, request.to.data_dir, "/"}, target_use));
  }
  return route;
}

Status Route::MakeTargetFolder(const CopyRequest& request) {
  if (stand_in == nullptr) return {};
  STATOR_ASSIGN(target, OpenEndpoint(request.to, EndpointUse::kWrite));
  stand_in.reset();
  return {};
}

std::string IdentityOf(const TableDescription& table) {
  using std::chrono::milliseconds;
  const auto created = std::chrono::floor<milliseconds>(table.creation_date_time);
  return absl::StrCat(table.table_id, " ", created.time_since_epoch().count());
}

std::string InWords(const Item& item) { return Printable(DescribeItem(item, /*in_full=*/false)); }

std::string NameOf(const TableDescription& table, const Item& item) {
  return Printable(table.table_name) + " " + InWords(transfer::KeyOf(item, table.key_schema));
}

namespace {

// "PK S, SK N".
std::string KeyWithTypes(const std::vector<KeySchemaElement>& key,
                         const std::vector<AttributeDefinition>& types) {
  std::vector<std::string> parts;
  for (const KeySchemaElement& element : key) {
    const Type type = transfer::KeyTypeOf(types, element.attribute_name);
    parts.push_back(element.attribute_name + " " + std::string(TypeName(type)));
  }
  return absl::StrJoin(parts, ", ");
}

// A table that exists is used as it is, so it must have the key that was planned.
Status AdoptExistingTarget(Job& job, const Route& route) {
  const std::string name = job.target_name();
  for (const TableDescription& source : job.sources) {
    if (route.source != route.target || source.table_name != name) continue;
    return Error{.message = name + " cannot be copied onto itself. Give the copy another name, " +
                            "or another place with --to-endpoint or --to-data-dir"};
  }
  STATOR_ASSIGN(job.existing, FindTable(*route.target, name));
  if (!job.existing) return Database().CreateTable(job.target.schema).status();

  CreateTableRequest& schema = job.target.schema;
  const std::string planned = KeyWithTypes(schema.key_schema, schema.attribute_definitions);
  schema = SchemaOf(*job.existing);
  const std::string found = KeyWithTypes(schema.key_schema, schema.attribute_definitions);
  if (planned.empty() || planned == found) return {};
  return Error{.message = absl::StrCat(name, " exists at ", route.target->name(), " with the key (",
                                       found, "), not (", planned,
                                       "). Delete it, or give the copy another name")};
}

Status CheckStreamSuits(const TableDescription& source, bool is_mapped) {
  const auto& stream = source.stream_specification;
  if (stream && stream->stream_enabled && source.latest_stream_arn) {
    if (stream->stream_view_type == StreamViewType::kNewAndOldImages) return {};
    if (stream->stream_view_type == StreamViewType::kNewImage && !is_mapped) return {};
  }
  return Error{.message = absl::StrCat(
                   "--follow needs a stream of new and old images on ", source.table_name,
                   ", and a copy never changes its source. Turn one on with: aws dynamodb "
                   "update-table --table-name ",
                   source.table_name,
                   " --stream-specification StreamEnabled=true,StreamViewType=NEW_AND_OLD_IMAGES")};
}

// Gives the source's blueprint.
Result<TableBlueprint> AddSource(Job& job, Endpoint& endpoint, const std::string& table) {
  STATOR_ASSIGN(const TableDescription source, RequireTable(endpoint, table));
  absl::StrAppend(&job.fingerprint, table, "\n");
  job.sources.push_back(source);
  STATOR_ASSIGN(const auto ttl_attribute, endpoint.TtlAttributeOf(table));
  return TableBlueprint{SchemaOf(source), ttl_attribute};
}

// A merged table gets the settings on which its sources agree, and the first key that any has.
void PlanSettings(Job& job, Endpoint& endpoint) {
  std::vector<TableSetting> all;
  for (const TableDescription& source : job.sources) {
    for (TableSetting& setting : ReadSettings(endpoint, source)) all.push_back(std::move(setting));
    std::optional<SseSpecification>& encryption = job.target.schema.sse_specification;
    if (source.sse_description && !encryption) {
      encryption = {true, SseType::kKms, source.sse_description->kms_master_key_arn};
    }
  }
  std::set<std::string> names;
  for (const TableSetting& setting : all) {
    if (!names.insert(setting.name).second) continue;
    job.settings.push_back(setting);
    if (setting.obstacle.empty() && absl::c_count(all, setting) < std::ssize(job.sources)) {
      job.settings.back().obstacle = "the sources differ in it";
    }
  }
}

Result<std::vector<Job>> PlanPlainCopies(const CopyRequest& request, Endpoint& source) {
  std::set<std::string> tables(request.tables.begin(), request.tables.end());
  if (!request.to_table.empty() && tables.size() != 1) {
    return Error{.message = "--to-table needs one --table. To merge tables, write a mapping"};
  }
  if (tables.empty()) {
    STATOR_ASSIGN(const std::vector<std::string> all, RequireSomeTables(source));
    tables.insert(all.begin(), all.end());
  }
  std::vector<Job> jobs;
  for (const std::string& table : tables) {
    Job& job = jobs.emplace_back();
    STATOR_ASSIGN(job.target, AddSource(job, source, table));
    if (!request.to_table.empty()) job.target.schema.table_name = request.to_table;
  }
  return jobs;
}

Result<std::vector<Job>> PlanMappedCopy(const std::string& path, const Route& route) {
  // The right to read a table does not bring the right to list them all.
  const Result<std::vector<std::string>> tables = ListAllTables(*route.source);
  STATOR_ASSIGN(const MappingFile file,
                MappingFile::Read(path, tables.ok() ? *tables : std::vector<std::string>()));
  if (file.table.key_schema.empty()) {
    STATOR_ASSIGN(const auto found, FindTable(*route.target, file.table.table_name));
    if (!found) {
      return FileFault(file.table_place, "there is no such table yet. Describe it, as in `table: " +
                                             ("{name: " + file.table.table_name) +
                                             ", key: [PK, SK]}`");
    }
  }
  Job job{.target = {file.table}, .mapping = file.mapping, .fingerprint = file.text};
  std::set<std::string> sources;
  std::set<std::optional<std::string>> ttl_attributes;
  for (const Entity& entity : file.mapping.entities) {
    if (!sources.insert(entity.source_table).second) continue;
    STATOR_ASSIGN(const TableBlueprint source, AddSource(job, *route.source, entity.source_table));
    ttl_attributes.insert(source.ttl_attribute);
  }
  if (ttl_attributes.size() == 1) {
    job.target.ttl_attribute = *ttl_attributes.begin();
  } else {
    std::cerr << "warning: the sources differ in time to live, so none is set on "
              << job.target_name() << '\n';
  }
  return std::vector{std::move(job)};
}

std::string PlaceNamedBy(const EndpointFlags& flags) {
  return flags.data_dir.empty() ? flags.url : std::filesystem::absolute(flags.data_dir).string();
}

}  // namespace

Result<std::vector<Job>> PlanJobs(const CopyRequest& request, const Route& route) {
  STATOR_ASSIGN(std::vector<Job> jobs, request.mapping_file.empty()
                                           ? PlanPlainCopies(request, *route.source)
                                           : PlanMappedCopy(request.mapping_file, route));
  for (Job& job : jobs) {
    STATOR_TRY(AdoptExistingTarget(job, route));
    PlanSettings(job, *route.source);
    for (const TableDescription& source : job.sources) {
      if (request.follow) STATOR_TRY(CheckStreamSuits(source, job.mapping.has_value()));
    }
    absl::StrAppend(&job.fingerprint, PlaceNamedBy(request.from), "\n", PlaceNamedBy(request.to),
                    "\n", job.target_name(), request.follow ? "\nfollow" : "");
  }
  return jobs;
}

}  // namespace stator::app::copy
