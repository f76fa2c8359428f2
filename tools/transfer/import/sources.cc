#include "tools/transfer/import/sources.h"

#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "core/try.h"
#include "tools/formats/data/s3_export.h"
#include "tools/formats/text_file.h"

namespace stator::app::transfer {
namespace {

using Path = std::filesystem::path;

constexpr std::string_view kDumpSchema = "schema.json";
constexpr std::string_view kParameterFile = "parameters.json";

bool IsFolder(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::is_directory(path, unreadable);
}

bool IsFile(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable);
}

// An export to S3. Half of one counts too: it must not pass for a folder of data files.
bool IsExport(const Path& folder) {
  return IsFile(folder / kSummaryManifest) || IsFile(folder / kFilesManifest);
}

// One table of dynamodump's.
bool IsDump(const Path& folder) {
  return IsFile(folder / kDumpSchema) && IsFolder(folder / "data");
}

// An export lies at PREFIX/AWSDynamoDB/ID/.
bool HoldsExports(const Path& folder) {
  return IsFolder(folder) && folder.filename() == "AWSDynamoDB";
}

// The CDK marks its folder with a file of that name.
bool IsCdkOutput(const Path& entry) { return IsFile(entry.parent_path() / "cdk.out"); }

bool IsAmplifyTemplate(const Path& file) {
  return file.string().ends_with("cloudformation-template.json");
}

// Whether a file is loaded along with its folder.
bool IsLoadable(const Path& file) {
  const std::string name = absl::AsciiStrToLower(file.filename().string());
  // Beside its templates, the CDK leaves JSON of other kinds.
  if (IsCdkOutput(file)) return name.ends_with(".template.json");
  const auto endings = {".json", ".jsonl", ".ndjson", ".csv", ".tsv",      ".gz",
                        ".ion",  ".yaml",  ".yml",    ".zst", ".template", ".tfstate"};
  return !name.ends_with(kRejectsEnding) &&
         absl::c_any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

// Whether the user should hear that an entry was not loaded.
bool MayHoldItems(const Path& entry) {
  const std::string name = absl::AsciiStrToLower(entry.filename().string());
  if (IsCdkOutput(entry)) return IsLoadable(entry);
  return !name.ends_with(".md") && !name.ends_with(kRejectsEnding);
}

Result<std::vector<Path>> VisibleEntriesOf(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  if (error) return FileFault(folder.string(), error.message());
  absl::c_sort(entries);
  return entries;
}

// The CDK and Amplify leave JSON of other kinds beside their templates, and the CDK leaves old
// templates too. Gives the files to start from, which are none in any other folder.
std::vector<Path> GeneratedRootsAmong(const std::vector<Path>& entries) {
  std::vector<Path> roots;
  for (const Path& entry : entries) {
    if (IsAmplifyTemplate(entry)) roots.push_back(entry);
    if (entry.filename() != "manifest.json") continue;
    const Result<std::string> text = ReadTextFile(entry);
    if (text.ok() && text->find("aws:cloudformation:stack") != std::string::npos) return {entry};
    if (text.ok() && IsCdkOutput(entry) && text->find("cdk:cloud-assembly") != std::string::npos)
      return {entry};
  }
  return roots;
}

constexpr size_t kMostPassedOverNamed = 5;

// The same for every way to name one file.
Path Resolved(const Path& path) {
  std::error_code unreadable;
  Path resolved = std::filesystem::weakly_canonical(path, unreadable);
  return unreadable ? path : resolved;
}

// Adds `entry` unless it is among the `used`. Of a folder with some that are, adds the others.
void AddUnused(const Path& entry, const std::set<Path>& used, std::vector<Path>& unused) {
  const Path resolved = Resolved(entry);
  if (used.contains(resolved)) return;
  const auto next = used.upper_bound(resolved);
  if (next == used.end() || !next->string().starts_with(resolved.string() + "/"))
    return unused.push_back(entry);
  const Result<std::vector<Path>> inner = VisibleEntriesOf(entry);
  for (const Path& one : inner.ok() ? *inner : std::vector<Path>()) {
    if (MayHoldItems(one) && !std::filesystem::is_symlink(one)) AddUnused(one, used, unused);
  }
}

std::string PassedOverNote(const std::vector<Path>& entries) {
  std::vector<std::string> names;
  for (const Path& entry : entries) {
    if (names.size() < kMostPassedOverNamed) names.push_back(entry.string());
  }
  const size_t more = entries.size() - names.size();
  return "passed over " + absl::StrJoin(names, ", ") +
         (more > 0 ? " and " + std::to_string(more) + " more" : "") +
         ". To load such a file or folder, name it";
}

Result<Source> SourceOf(std::shared_ptr<TextStream> stream) {
  STATOR_ASSIGN(Content content, Recognize(*stream));
  Source source{stream->name(), content.format, std::move(content.tables)};
  source.held = std::move(stream);
  return source;
}

class SourceFinder {
 public:
  explicit SourceFinder(const std::string& encoding) : encoding_(encoding) {}

  Status Add(const Path& path) {
    if (path.filename() == kSummaryManifest || path.filename() == kFilesManifest) {
      return AddExport(path.parent_path());
    }
    if (!IsFolder(path)) return AddFile(path);
    const size_t before = sources_.size();
    STATOR_TRY(AddFolder(path));
    if (sources_.size() > before) return {};
    return FileFault(path.string(),
                     "this folder has no JSON, YAML or CSV files, and no export. To load another "
                     "kind of file, name it");
  }

  Inputs Finish() && { return {std::move(sources_), std::move(passed_over_)}; }

 private:
  Status AddFile(const Path& path) {
    const bool is_input = path == "-";
    auto stream = std::make_shared<TextStream>(is_input ? kStandardInput : path.string(),
                                               FileBytes(path), encoding_);
    STATOR_ASSIGN(Source source, SourceOf(std::move(stream)));
    if (!is_input && IsFile(path)) source.held.reset();
    sources_.push_back(std::move(source));
    return {};
  }

  // A part of a dump or an export is empty only if it is damaged.
  Status AddPart(const Path& path) {
    STATOR_TRY(AddFile(path));
    if (sources_.back().format == Format::kEmpty) return FileFault(path.string(), kFileIsEmpty);
    return {};
  }

  Status AddFolder(const Path& folder) {
    if (IsExport(folder)) return AddExport(folder);
    if (IsDump(folder)) return AddDump(folder);
    STATOR_ASSIGN(const std::vector<Path> entries, VisibleEntriesOf(folder));
    const std::vector<Path> roots = GeneratedRootsAmong(entries);
    std::vector<Path> others;
    // A model holds its own items, so nothing is missing from a folder of models.
    bool needs_items = false;
    for (const Path& entry : entries) {
      const bool is_root = absl::c_linear_search(roots, entry);
      if (roots.empty() ? !IsFolder(entry) && IsLoadable(entry) : is_root) {
        STATOR_TRY(AddFile(entry));
        needs_items |= sources_.back().format != Format::kModel;
      } else if (IsExport(entry) || IsDump(entry) || HoldsExports(entry)) {
        STATOR_TRY(AddFolder(entry));
        needs_items = true;
      } else if (MayHoldItems(entry)) {
        others.push_back(entry);
      }
    }
    if (needs_items) passed_over_.insert(passed_over_.end(), others.begin(), others.end());
    return {};
  }

  Status AddDump(const Path& folder) {
    const Path schema = folder / kDumpSchema;
    STATOR_TRY(AddPart(schema));
    STATOR_ASSIGN(const std::vector<Path> entries, VisibleEntriesOf(folder / "data"));
    for (const Path& entry : entries) {
      if (!IsLoadable(entry)) {
        if (MayHoldItems(entry)) passed_over_.push_back(entry);
        continue;
      }
      STATOR_TRY(AddPart(entry));
      sources_.back().schema_file = schema.string();
    }
    return {};
  }

  Status AddExport(const Path& folder) {
    STATOR_ASSIGN(const S3Export found, ReadS3Export(folder));
    Source part{.format = Format::kJsonLines};
    if (!found.table.empty()) part.tables = {found.table};
    if (const Path schema = folder / kDumpSchema; IsFile(schema)) {
      STATOR_TRY(AddPart(schema));
      part.schema_file = schema.string();
    }
    for (const ExportedFile& file : found.files) {
      part.name = file.path.string();
      part.item_count = file.item_count;
      sources_.push_back(part);
    }
    return {};
  }

  const std::string& encoding_;
  std::vector<Source> sources_;
  std::vector<Path> passed_over_;
};

// Adds to `parts` the other files that the schema reads.
Result<Schemas> ReadSchemasOf(const Source& source, const std::vector<Source>& all,
                              const LoadOptions& options, std::set<Path>& parts) {
  const std::shared_ptr<TextStream> stream = source.Open(options.encoding);
  const std::string_view text = stream->Rest();
  STATOR_TRY(stream->status());
  STATOR_TRY(CheckUtf8(source.name, text));
  if (source.format == Format::kModel) return ReadModel(text, source.name);

  SchemaOptions schema_options{options.parameters};
  if (source.held != nullptr) return ReadSchemas(text, source.name, schema_options);
  schema_options.read_file = [&](const Path& path) -> Result<std::string> {
    if (!IsFile(path)) return FileFault(path.string(), "there is no such file");
    if (Resolved(path) != Resolved(source.name)) parts.insert(Resolved(path));
    return ReadTextFile(path);
  };
  const Path beside = Path(source.name).replace_filename(kParameterFile);
  const auto is_beside = [&](const Source& other) { return other.name == beside; };
  if (IsAmplifyTemplate(source.name) ? IsFile(beside) : absl::c_any_of(all, is_beside))
    schema_options.parameter_file = beside;
  return ReadSchemas(text, source.name, schema_options);
}

// None if the seed is in code or cannot be had, since the tables are of use without it.
Result<std::optional<Source>> SourceOfSeed(const Seed& seed, bool may_open,
                                           const std::string& encoding, Warn warn) {
  Source source{.name = seed.file, .format = Format::kJsonArray};
  if (!seed.text.empty()) {
    source.text = std::make_shared<std::string>(seed.text);
    source.held = std::make_shared<TextStream>(seed.file, MemoryBytes(*source.text), "UTF-8");
  } else if (!may_open || !IsFile(seed.file) || !IsLoadable(seed.file)) {
    warn(seed.file + ": " + seed.table +
         " is made without this seed, which is not a JSON file that can be found");
    return std::optional<Source>();
  } else {
    TextStream stream(seed.file, FileBytes(seed.file), encoding);
    STATOR_ASSIGN(const Content content, Recognize(stream));
    const bool is_schema = content.format == Format::kSchema || content.format == Format::kModel;
    // A lone item may have an attribute named as a schema's member is.
    source.format = is_schema ? Format::kJsonLines : content.format;
  }
  source.tables = {seed.table};
  source.is_seed = true;
  return std::optional(source);
}

std::vector<std::string> NamesOf(const std::vector<TableSchema>& schemas) {
  std::vector<std::string> names;
  names.reserve(schemas.size());
  for (const TableSchema& schema : schemas) names.push_back(schema.request.table_name);
  return names;
}

Status CheckEachIsDefinedOnce(const std::vector<TableSchema>& schemas) {
  std::map<std::string, std::string> places;
  for (const TableSchema& schema : schemas) {
    const auto [first, is_new] = places.emplace(schema.request.table_name, schema.place);
    if (is_new) continue;
    return FileFault(schema.place, first->first + " is also defined at " + first->second);
  }
  return {};
}

// Of one table, --table gives the name. Of several, it picks one.
Status KeepOnly(const std::string& table, std::vector<TableSchema>& schemas) {
  if (schemas.size() == 1) schemas[0].request.table_name = table;
  const std::vector<std::string> names = NamesOf(schemas);
  std::erase_if(schemas, [&](const TableSchema& one) { return one.request.table_name != table; });
  if (names.empty() || !schemas.empty()) return {};
  return FileFault("--table " + table, "the files define only " + absl::StrJoin(names, ", "));
}

}  // namespace

std::shared_ptr<TextStream> Source::Open(const std::string& encoding) const {
  return held != nullptr ? held : std::make_shared<TextStream>(name, FileBytes(name), encoding);
}

Result<Inputs> FindInputs(const std::vector<std::filesystem::path>& paths,
                          const std::string& encoding) {
  SourceFinder finder(encoding);
  for (const Path& path : paths) STATOR_TRY(finder.Add(path));
  Inputs inputs = std::move(finder).Finish();
  for (const Path& path : paths) {
    std::erase_if(inputs.passed_over, [&](const Path& entry) {
      std::error_code unreadable;
      return std::filesystem::equivalent(entry, path, unreadable);
    });
  }
  return inputs;
}

Result<Inputs> InputsInMemory(const std::string& name, std::string_view bytes,
                              const std::string& encoding) {
  STATOR_ASSIGN(Source source,
                SourceOf(std::make_shared<TextStream>(name, MemoryBytes(bytes), encoding)));
  return Inputs{{std::move(source)}};
}

Result<std::vector<TableSchema>> ReadDefinitions(Inputs& inputs, const LoadOptions& options,
                                                 Warn warn) {
  // A file that is a part of another schema may make no sense alone, so its error has to wait.
  std::vector<Result<Schemas>> readings;
  std::set<Path> parts;
  for (const Source& source : inputs.sources) {
    const bool defines = source.format == Format::kSchema || source.format == Format::kModel;
    const Result<Schemas>& found = readings.emplace_back(
        defines ? ReadSchemasOf(source, inputs.sources, options, parts) : Schemas());
    if (!found.ok()) continue;
    for (const Seed& seed : found->seeds) parts.insert(Resolved(seed.file));
  }
  std::vector<Path> unused;
  for (const Path& entry : inputs.passed_over) AddUnused(entry, parts, unused);
  if (!unused.empty()) warn(PassedOverNote(unused));

  std::vector<Source> sources;
  std::vector<TableSchema> schemas;
  std::map<std::string, std::vector<std::string>> names_by_file;
  std::set<std::string> known_parameters;
  for (size_t at = 0; at < readings.size(); ++at) {
    Source& source = inputs.sources[at];
    if (!parts.empty() && parts.contains(Resolved(source.name))) continue;
    STATOR_ASSIGN(Schemas found, std::move(readings[at]));
    for (const std::string& note : found.notes) warn(note);
    known_parameters.merge(found.known_parameters);
    names_by_file[source.name] = NamesOf(found.tables);
    if (!source.schema_file.empty()) source.tables = names_by_file[source.schema_file];
    if (source.format == Format::kModel) source.tables = NamesOf(found.tables);
    schemas.insert(schemas.end(), found.tables.begin(), found.tables.end());
    sources.push_back(source);
    for (const Seed& seed : found.seeds) {
      STATOR_ASSIGN(auto seeded,
                    SourceOfSeed(seed, source.held == nullptr, options.encoding, warn));
      if (seeded) sources.push_back(*std::move(seeded));
    }
  }
  if (sources.empty())
    return FileFault(inputs.sources[0].name, "the files are all parts of each other");
  for (const auto& [name, value] : options.parameters) {
    if (!known_parameters.contains(name)) warn("no file has a parameter named " + Quoted(name));
  }
  STATOR_TRY(CheckEachIsDefinedOnce(schemas));
  if (!options.table.empty()) {
    const std::string kept = schemas.size() == 1 ? schemas[0].request.table_name : options.table;
    std::erase_if(sources, [&](const Source& source) {
      if (!source.is_seed || source.tables[0] == kept) return false;
      warn(source.name + ": left out items that are not for " + options.table);
      return true;
    });
    STATOR_TRY(KeepOnly(options.table, schemas));
  }
  inputs.sources = std::move(sources);
  return schemas;
}

Result<TableSchema> DefineByKey(const std::string& table, const std::string& key) {
  using enum ScalarAttributeType;
  const std::map<std::string, ScalarAttributeType> types = {{":S", kS}, {":N", kN}, {":B", kB}};
  const std::vector<std::string> parts = absl::StrSplit(key, ',');

  TableSchema schema{"--key " + key};
  CreateTableRequest& request = schema.request;
  request.table_name = table;
  request.billing_mode = BillingMode::kPayPerRequest;
  for (const std::string& part : parts) {
    const size_t colon = std::min(part.rfind(':'), part.size());
    const auto type = types.find(part.substr(colon));
    if (type == types.end() || parts.size() > 2) {
      return FileFault(schema.place,
                       "give a partition key and any sort key, each with its type (S, N or B), as "
                       "in customer:S,placed:N");
    }
    const KeyType role = request.key_schema.empty() ? KeyType::kHash : KeyType::kRange;
    request.key_schema.push_back({part.substr(0, colon), role});
    request.attribute_definitions.push_back({part.substr(0, colon), type->second});
  }
  return schema;
}

}  // namespace stator::app::transfer
