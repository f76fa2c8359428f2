#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/shown_text.h"
#include "engine/tooling/tooling.h"
#include "tools/map/table_map.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"

namespace stator::app::map {
namespace {

// What the terminal's report and the Markdown one both say. Nothing in it is escaped yet.
struct Section {
  std::string heading{};
  Rows rows{};            // The first names the columns.
  size_t text_columns{};  // The rest hold figures.
  std::vector<std::string> points{};
};

// A name, and then a cell for each attribute of a key.
std::vector<std::string> KeyRow(const std::string& name, const auto& key) {
  std::vector<std::string> row = {name};
  row.insert(row.end(), key.partition.begin(), key.partition.end());
  row.insert(row.end(), key.sort.begin(), key.sort.end());
  return row;
}

Section KeySection(const KeyNames& key, const TableMap& map) {
  const bool is_table = key.index.empty();
  Section section{.heading = is_table ? "Entities" : "In the index " + key.index,
                  .rows = {KeyRow("Entity", key)}};
  section.text_columns = section.rows[0].size();
  section.rows[0].emplace_back("Items");
  if (is_table) section.rows[0].insert(section.rows[0].end(), {"Size", "Largest"});
  for (const Entity& entity : map.entities) {
    for (const KeyPattern& pattern : entity.keys) {
      if (pattern.index != key.index) continue;
      std::vector<std::string>& row = section.rows.emplace_back(KeyRow(entity.name, pattern));
      row.push_back(Digits(pattern.items));
      if (is_table && &pattern == &entity.keys.front()) {
        row.insert(row.end(), {SizeInWords(entity.bytes), SizeInWords(entity.largest_item_bytes)});
      }
      row.resize(section.rows[0].size());
    }
  }
  if (section.rows.size() == 1) return {.heading = section.heading, .points = {"No items."}};
  return section;
}

std::string AttributesInWords(const Entity& entity) {
  constexpr size_t kAttributesShown = 40;
  std::vector<std::string> words;
  for (const AttributeUse& attribute : entity.attributes) {
    if (words.size() == kAttributesShown) {
      words.push_back(absl::StrCat("and ", entity.attributes.size() - kAttributesShown, " more"));
      break;
    }
    const std::string share =
        attribute.items < entity.items ? " in " + Digits(attribute.items) : "";
    words.push_back(
        absl::StrCat(attribute.name, " (", absl::StrJoin(attribute.types, " or "), share, ")"));
  }
  return entity.name + ": " + (words.empty() ? "only its key" : absl::StrJoin(words, ", "));
}

Section AttributeSection(const TableMap& map) {
  Section section{.heading = "Attributes"};
  for (const Entity& entity : map.entities) section.points.push_back(AttributesInWords(entity));
  return section;
}

Section PartitionSection(const TableMap& map) {
  constexpr size_t kLongestKeyShown = 72;
  Section section{.heading = "Largest partitions",
                  .rows = {{map.keys[0].partition[0], "Items", "Size"}},
                  .text_columns = 1};
  for (const auto& [key, items, bytes] : map.largest_partitions) {
    const std::string start(StartOf(key, kLongestKeyShown));
    section.rows.push_back({start == key ? key : start + "...", Digits(items), SizeInWords(bytes)});
  }
  return section;
}

Section AccessSection(const TableMap& map) {
  Section section{.heading = "Access patterns", .text_columns = 4};
  if (map.access_patterns->empty()) {
    section.points.emplace_back("The server has seen no requests for this table's items.");
  } else {
    section.rows = {{"Operation", "Index", "Key", "Filter", "Requests", "Read", "Returned"}};
  }
  for (const AccessPattern& pattern : *map.access_patterns) {
    section.rows.push_back({pattern.operation, pattern.index_name, pattern.key_condition,
                            pattern.filter, Digits(pattern.requests), Digits(pattern.items_read),
                            Digits(pattern.items_returned)});
  }
  if (map.uncounted_requests > 0) {
    section.points.push_back("The server's record is full, and leaves out " +
                             CountOf(map.uncounted_requests, "request") +
                             ". So no index is flagged as unused.");
  }
  return section;
}

Section FindingSection(const TableMap& map) {
  Section section{.heading = "Findings"};
  for (const Finding& finding : map.findings) section.points.push_back(finding.message);
  return section;
}

// One or two sentences on the whole table.
std::string SummaryOf(const TableMap& map) {
  if (map.items == 0) return "The table is empty.";
  return absl::StrCat(
      CountOf(map.items, "item"), " (", SizeInWords(map.bytes), ") in ",
      CountOf(map.partitions, "partition"), ". ", CountOf(std::ssize(map.entities), "entity"),
      ", going by ", map.type_attribute ? "the attribute " + *map.type_attribute : "the keys", ".");
}

std::vector<Section> OutlineOf(const TableMap& map) {
  std::vector<Section> sections;
  if (map.items > 0) {
    for (const KeyNames& key : map.keys) sections.push_back(KeySection(key, map));
    sections.push_back(AttributeSection(map));
    if (!map.doubts.empty()) sections.push_back({.heading = "Doubts", .points = map.doubts});
    sections.push_back(PartitionSection(map));
  }
  if (map.access_patterns) sections.push_back(AccessSection(map));
  if (!map.findings.empty()) sections.push_back(FindingSection(map));
  return sections;
}

// Mermaid refuses a diagram of over 500 lines between nodes, or over 50,000 characters.
constexpr size_t kMaxDiagramEdges = 200;

// Mermaid reads HTML, Markdown, icons and formulas in a label, but not in numbered characters.
std::string MermaidText(std::string_view raw) {
  std::string text;
  for (const char c : Printable(raw)) {
    if (absl::ascii_ispunct(c) && c != '{' && c != '}' && c != ',') {
      absl::StrAppend(&text, "#", static_cast<int>(c), ";");
    } else {
      text += c;
    }
  }
  return text;
}

std::string MermaidLabel(const std::vector<std::string>& patterns) {
  return "\"" + MermaidText(absl::StrJoin(patterns, ", ")) + "\"";
}

// The entities that there is room for.
size_t EntitiesDrawn(const TableMap& map) {
  size_t edges = 0;
  for (size_t count = 0; count < map.entities.size(); ++count) {
    edges += map.entities[count].keys.size();
    if (edges > kMaxDiagramEdges) return count;
  }
  return map.entities.size();
}

void DrawKey(size_t place, size_t entities, const TableMap& map, std::string& out) {
  const std::string& index = map.keys[place].index;
  std::map<std::string, std::string> nodes;  // By label.
  std::string edges;
  for (size_t entity = 0; entity < entities; ++entity) {
    for (const KeyPattern& pattern : map.entities[entity].keys) {
      if (pattern.index != index) continue;
      const std::string new_node = absl::StrCat("k", place, "p", nodes.size());
      const std::string& node =
          nodes.emplace(MermaidLabel(pattern.partition), new_node).first->second;
      const std::string sort = pattern.sort.empty() ? "" : "|" + MermaidLabel(pattern.sort) + "|";
      edges += index.empty() ? absl::StrCat("  ", node, " -->", sort, " e", entity, "\n")
                             : absl::StrCat("  e", entity, " -.-", sort, " ", node, "\n");
    }
  }
  if (nodes.empty()) return;
  absl::StrAppend(&out, "  subgraph k", place, " [",
                  MermaidLabel({index.empty() ? map.table : index}), "]\n");
  for (const auto& [label, node] : nodes) absl::StrAppend(&out, "    ", node, "([", label, "])\n");
  out += "  end\n" + edges;
}

// A Mermaid flowchart, with the entities in the middle and a sort key on each line:
//
//   the table's partitions --> entities -.- each index's partitions
std::string MermaidDiagram(const TableMap& map) {
  std::string out = "flowchart LR\n";
  const size_t drawn = EntitiesDrawn(map);
  for (size_t at = 0; at < drawn; ++at) {
    const Entity& entity = map.entities[at];
    absl::StrAppend(&out, "  e", at, "[\"", MermaidText(entity.name), "<br>",
                    CountOf(entity.items, "item"), "\"]\n");
  }
  if (drawn < map.entities.size()) {
    absl::StrAppend(&out, "  rest[\"", map.entities.size() - drawn, " more, not drawn\"]\n");
  }
  for (size_t place = 0; place < map.keys.size(); ++place) DrawKey(place, drawn, map, out);
  return out;
}

// Whether the character could be markup, a link or the start of a list.
bool IsMarkupAt(const std::string& text, size_t at) {
  constexpr std::string_view kAlways = "\\`*_[]<>|&~#$@";
  const char c = text[at];
  if (kAlways.find(c) != std::string_view::npos) return true;
  if (at == 0) return c == '-' || c == '+';
  if (c == '.' || c == ')') {
    if (text.find_first_not_of("0123456789") == at) return true;
  }
  const char next = text[at + 1];
  return (c == '.' && absl::ascii_isalpha(next)) || (c == ':' && next != ' ');
}

std::string MarkdownText(std::string_view raw) {
  std::string text = Printable(raw);
  text.erase(0, text.find_first_not_of(' '));  // Four would start a block of code.
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    if (IsMarkupAt(text, at)) escaped += '\\';
    escaped += text[at];
  }
  return escaped;
}

// As code, unless it has what could end that or the cell.
std::string MarkdownCode(std::string_view raw) {
  const std::string text = Printable(raw);
  const bool can_be_code = !text.empty() && text.find_first_of("`|\\") == std::string::npos;
  return can_be_code ? "`" + text + "`" : MarkdownText(raw);
}

void AppendMarkdownTable(std::string& out, const Section& section) {
  const size_t columns = section.rows[0].size();
  for (const std::string& name : section.rows[0]) out += "| " + MarkdownText(name) + " ";
  out += "|\n";
  for (size_t at = 0; at < columns; ++at) out += at < section.text_columns ? "|---" : "|--:";
  out += "|\n";
  for (size_t row = 1; row < section.rows.size(); ++row) {
    for (size_t at = 0; at < columns; ++at) {
      const std::string& cell = section.rows[row][at];
      out += "| " + (at < section.text_columns ? MarkdownCode(cell) : cell) + " ";
    }
    out += "|\n";
  }
}

}  // namespace

std::string TextReport(const TableMap& map) {
  std::string out;
  AppendParagraph(out, "", Printable(map.table + ": " + SummaryOf(map)));
  for (Section& section : OutlineOf(map)) {
    out += "\n" + Printable(section.heading) + "\n";
    for (auto& row : section.rows) {
      for (std::string& cell : row) cell = Printable(cell);
    }
    if (!section.rows.empty()) AppendTable(out, section.rows, section.text_columns);
    for (const std::string& point : section.points) AppendParagraph(out, "  - ", Printable(point));
  }
  return out;
}

std::string MarkdownReport(const TableMap& map) {
  std::string out = "# " + MarkdownText(map.table) + "\n\n" + MarkdownText(SummaryOf(map)) + "\n";
  if (!map.entities.empty()) out += "\n```mermaid\n" + MermaidDiagram(map) + "```\n";
  for (const Section& section : OutlineOf(map)) {
    out += "\n## " + MarkdownText(section.heading) + "\n\n";
    if (!section.rows.empty()) AppendMarkdownTable(out, section);
    if (!section.rows.empty() && !section.points.empty()) out += '\n';
    for (const std::string& point : section.points) out += "- " + MarkdownText(point) + "\n";
  }
  return out;
}

}  // namespace stator::app::map
