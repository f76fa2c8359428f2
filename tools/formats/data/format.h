#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stator/error.h"
#include "tools/formats/text_file.h"

namespace stator::app::transfer {

enum class Format {
  kSchema,     // Any that tools/formats/schemas/ reads.
  kModel,      // Tables with their items: see ReadModel.
  kJsonLines,  // ITEM ITEM ...
  kJsonArray,  // [ITEM, ...]
  kJsonLists,  // {"Items": [ITEM, ...]} from a scan, or {"TABLE": [ITEM, ...], ...}
  kCsv,
  kEmpty,  // Nothing, from a pipe or under a name of JSON's: perhaps the export of an empty table.
};

struct Content {
  Format format{};
  // For kJsonLists, the tables that are named near the start.
  std::vector<std::string> tables{};
};

inline constexpr char kStandardInput[] = "standard input";
inline constexpr std::string_view kFileIsEmpty = "the file is empty";
inline constexpr std::string_view kIonIsNotSupported =
    "Amazon Ion is not supported. Export the table again as DynamoDB JSON";

// Tells the format from the start of the text, and consumes none of it. The file's extension counts
// only where the text could be read two ways.
Result<Content> Recognize(TextStream& stream);

}  // namespace stator::app::transfer
