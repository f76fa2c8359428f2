#include "tools/formats/data/json_records.h"

#include <algorithm>

#include "core/try.h"
#include "tools/formats/json_text.h"
#include "tools/formats/text_file.h"

namespace stator::app::transfer {
namespace {

// Walks the outer levels of a document. Each step starts at a value and consumes it.
class JsonWalk {
 public:
  explicit JsonWalk(TextStream& stream) : stream_(stream) {}

  bool IsAt(char mark) { return stream_.SkipSpace() && stream_.window().front() == mark; }

  Status Elements(absl::FunctionRef<Status()> step) { return Children('[', ']', step); }

  Status Members(absl::FunctionRef<Status(const std::string& name)> step) {
    return Children('{', '}', [&]() -> Status {
      if (!IsAt('"')) return Break();
      STATOR_ASSIGN(const std::string_view quoted, PeekValue());
      const std::string name(quoted.substr(1, quoted.size() - 2));
      stream_.Consume(quoted.size());
      return Take(':') ? step(name) : Break();
    });
  }

  Status Skip() {
    STATOR_ASSIGN(const std::string_view value, PeekValue());
    stream_.Consume(value.size());
    return {};
  }

  Status Records(std::string_view table, RecordVisitor visit) {
    return Elements([&]() -> Status {
      STATOR_ASSIGN(const std::string_view value, PeekValue());
      STATOR_TRY(visit({value, stream_.line(), table}));
      stream_.Consume(value.size());
      return {};
    });
  }

  Status End() { return stream_.SkipSpace() ? Break() : stream_.status(); }

 private:
  Status Children(char open, char close, absl::FunctionRef<Status()> step) {
    if (!Take(open)) return Break();
    if (Take(close)) return {};
    do {
      STATOR_TRY(step());
    } while (Take(','));
    return Take(close) ? Status() : Break();
  }

  bool Take(char mark) {
    if (!IsAt(mark)) return false;
    stream_.Consume(1);
    return true;
  }

  Result<std::string_view> PeekValue() {
    stream_.SkipSpace();
    STATOR_ASSIGN(const std::string_view value, stream_.Peek(LengthOfJsonValue));
    if (value.empty()) return Break();
    return value;
  }

  Status Break() const {
    STATOR_TRY(stream_.status());
    return stream_.Fault(JsonBreaksAt(stream_.window()));
  }

  TextStream& stream_;
};

// Nearly always a record is a line. One that does not end as an object does goes on to its closing
// bracket, but never into a line that opens another: a broken line must not take the next with it.
size_t LengthOfJsonLine(std::string_view text, char line_end) {
  const size_t first_line = text.find(line_end);
  if (first_line == std::string_view::npos || !text.starts_with('{')) return first_line;
  const std::string_view line = TrimSpace(text.substr(0, first_line));
  const bool is_continued = text.substr(first_line + 1).starts_with(' ');
  if ((line.ends_with('}') || line.ends_with("},")) && !is_continued) return first_line;

  const size_t next_object = text.find(std::string{line_end, '{'});
  const size_t closed = std::min(LengthOfJsonValue(text.substr(0, next_object)), next_object);
  return closed == std::string_view::npos ? closed : text.find(line_end, closed);
}

}  // namespace

Status CutJsonLines(TextStream& stream, RecordVisitor visit) {
  const auto length_of = [&](std::string_view text) {
    return LengthOfJsonLine(text, stream.line_end());
  };
  while (stream.SkipSpace()) {
    STATOR_ASSIGN(const std::string_view lines, stream.Peek(length_of));
    std::string_view text = TrimSpace(lines);
    if (text.ends_with("},")) text.remove_suffix(1);
    STATOR_TRY(visit({text, stream.line()}));
    stream.Consume(lines.size());
  }
  return stream.status();
}

Status CutJsonArray(TextStream& stream, RecordVisitor visit) {
  JsonWalk walk(stream);
  STATOR_TRY(walk.Records("", visit));
  return walk.End();
}

Result<bool> CutJsonLists(TextStream& stream, RecordVisitor visit, Warn warn) {
  JsonWalk walk(stream);
  bool more_follow = false;
  const auto table_list = [&](const std::string& table) { return walk.Records(table, visit); };
  const auto member = [&](const std::string& name) -> Status {
    if (name == kScannedItems) return walk.Records("", visit);
    if (name == kRequestItems) return walk.Members(table_list);
    const bool is_from_aws = name == "LastEvaluatedKey" || name == "ConsumedCapacity" ||
                             name == "ResponseMetadata" || name == "$metadata";
    if (walk.IsAt('[') && !is_from_aws) return table_list(name);
    if (walk.IsAt('{') && !is_from_aws)
      warn(stream.Fault("left out " + Quoted(name) + ", which is not a list of items").message);
    more_follow |= (name == "LastEvaluatedKey" || name == "NextToken") && !walk.IsAt('n');
    return walk.Skip();
  };
  while (walk.IsAt('{')) {
    more_follow = false;
    STATOR_TRY(walk.Members(member));
  }
  STATOR_TRY(walk.End());
  return more_follow;
}

Status CutModelItems(TextStream& stream, const std::vector<std::string>& tables,
                     RecordVisitor visit) {
  JsonWalk walk(stream);
  size_t position = 0;
  const auto facet_member = [&](const std::string& name) {
    const bool has_items = (name == "TableData" || name == "data") && !walk.IsAt('n');
    return has_items ? walk.Records(tables[position], visit) : walk.Skip();
  };
  const auto table_member = [&](const std::string& name) {
    if (name != "TableFacets" || walk.IsAt('n')) return facet_member(name);
    return walk.Elements([&] { return walk.Members(facet_member); });
  };
  const auto table = [&]() -> Status {
    if (position == tables.size()) return stream.Fault("the list of tables is given twice");
    STATOR_TRY(walk.Members(table_member));
    ++position;
    return {};
  };
  if (walk.IsAt('[')) return walk.Elements(table);
  return walk.Members([&](const std::string& name) {
    const bool has_tables = (name == "DataModel" || name == "tables") && !walk.IsAt('n');
    return has_tables ? walk.Elements(table) : walk.Skip();
  });
}

}  // namespace stator::app::transfer
