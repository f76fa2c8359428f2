#include "tools/formats/data/s3_export.h"

#include <absl/strings/escaping.h>
#include <md5.h>

#include <set>
#include <system_error>

#include "core/shown_text.h"
#include "core/try.h"
#include "tools/formats/data/format.h"
#include "tools/formats/data/json_records.h"
#include "tools/formats/field.h"
#include "tools/formats/text_file.h"

namespace stator::app::transfer {
namespace {

using formats::Field;

Result<std::string> Base64Md5Of(const std::filesystem::path& path) {
  STATOR_ASSIGN(const std::unique_ptr<ByteSource> bytes, FileBytes(path));
  MD5_CTX md5;
  MD5Init(&md5);
  for (bool more = true; more;) {
    STATOR_ASSIGN(const std::string_view block, bytes->Next());
    MD5Update(&md5, reinterpret_cast<const uint8_t*>(block.data()), block.size());
    more = !block.empty();
  }
  std::string digest(MD5_DIGEST_LENGTH, '\0');
  MD5Final(reinterpret_cast<uint8_t*>(digest.data()), &md5);
  return absl::Base64Escape(digest);
}

Status CheckExportKind(const Field& summary) {
  STATOR_ASSIGN(const std::string format, summary["outputFormat"].Text(""));
  if (format == "ION") return FileFault(*summary.place().file, kIonIsNotSupported);
  STATOR_ASSIGN(const std::string type, summary["exportType"].Text(""));
  if (type != "INCREMENTAL_EXPORT") return {};
  return FileFault(*summary.place().file,
                   "an incremental export is not supported. Make a full one");
}

// Of the file's S3 key only the base name counts, so a manifest cannot lead out of its folder.
Result<ExportedFile> ReadManifestEntry(const Field& entry, const std::filesystem::path& data) {
  STATOR_ASSIGN(const std::string key, entry["dataFileS3Key"].Text());
  STATOR_ASSIGN(const std::string listed_md5, entry["md5Checksum"].Text());
  STATOR_ASSIGN(const int64_t item_count, entry["itemCount"].Integer());
  const std::filesystem::path path = data / std::filesystem::path(key).filename();
  const Result<std::string> md5 = Base64Md5Of(path);
  if (!md5.ok()) {
    return FileFault(path.string(), md5.error().message + ", though the manifest lists it");
  }
  if (*md5 != listed_md5) {
    return FileFault(path.string(), "its MD5 checksum is " + *md5 + ", but the manifest says " +
                                        listed_md5 + ". Download it again");
  }
  return ExportedFile{path, item_count};
}

Result<std::vector<ExportedFile>> ReadFilesManifest(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kFilesManifest;
  TextStream stream(path.string(), FileBytes(path));
  std::vector<ExportedFile> files;
  formats::Place place = formats::Place::StartOf(stream.name());
  STATOR_TRY(CutJsonLines(stream, [&](const Record& record) -> Status {
    place.line = static_cast<int>(record.line);
    STATOR_ASSIGN(const formats::NodePtr entry, formats::ParseJson(record.text, place));
    STATOR_ASSIGN(files.emplace_back(), ReadManifestEntry(Field(entry), folder / "data"));
    return {};
  }));
  return files;
}

Status CheckAllAreListed(const std::filesystem::path& data,
                         const std::vector<ExportedFile>& files) {
  std::set<std::filesystem::path> listed;
  for (const ExportedFile& file : files) listed.insert(file.path);
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(data, no_folder)) {
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (is_hidden || entry.path().extension() != ".gz" || listed.contains(entry.path())) continue;
    return FileFault(entry.path().string(), "the export's manifest does not list it");
  }
  return {};
}

// arn:aws:dynamodb:REGION:ACCOUNT:table/NAME
std::string TableInArn(const std::string& arn) { return arn.substr(arn.rfind('/') + 1); }

}  // namespace

Result<S3Export> ReadS3Export(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kSummaryManifest;
  STATOR_ASSIGN(const std::string text, ReadTextFile(path));
  STATOR_ASSIGN(const auto root, formats::ParseJson(text, formats::Place::StartOf(path.string())));
  const Field summary(root);
  STATOR_TRY(CheckExportKind(summary));
  STATOR_ASSIGN(const std::string arn, summary["tableArn"].Text(""));
  STATOR_ASSIGN(const int64_t item_count, summary["itemCount"].Integer());

  STATOR_ASSIGN(std::vector<ExportedFile> files, ReadFilesManifest(folder));
  STATOR_TRY(CheckAllAreListed(folder / "data", files));
  uint64_t listed = 0;
  for (const ExportedFile& file : files) listed += static_cast<uint64_t>(file.item_count);
  if (listed != static_cast<uint64_t>(item_count)) {
    return FileFault(*summary.place().file, "its itemCount is " + std::to_string(item_count) +
                                                ", but " + std::string(kFilesManifest) +
                                                " adds up to " + std::to_string(listed));
  }
  return S3Export{TableInArn(arn), std::move(files)};
}

}  // namespace stator::app::transfer
