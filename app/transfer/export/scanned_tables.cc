#include "app/transfer/export/scanned_tables.h"

#include <optional>
#include <string>

#include "app/transfer/text_file.h"
#include "core/try.h"
#include "wire/item_reader.h"

namespace stator::app::exporting {

Status ScannedTables::ForEachItem(size_t table, const std::function<Status(const Item&)>& visit) {
  int64_t at = 0;
  for (size_t earlier = 0; earlier < table; ++earlier) at -= tables_[earlier].items;
  const int64_t count = tables_[table].items;
  const std::string doing = "converting " + description(table).table_name;
  wire::JsonParser parser;
  wire::ItemReader reader;
  return lines_.ForEachLine([&](std::string_view line) -> Status {
    if (++at <= 0 || at > count) return {};
    progress_.Count(doing, at, count);
    const Result<wire::Json> json = parser.Parse(line);
    const std::optional<wire::Json> attributes = json.ok() ? json->Find("Item") : std::nullopt;
    if (!attributes) return FileFault(lines_.name(), "it is damaged. Start again without --resume");
    STATOR_ASSIGN(const Item item, reader.ReadItem(*attributes));
    return visit(item);
  });
}

}  // namespace stator::app::exporting
