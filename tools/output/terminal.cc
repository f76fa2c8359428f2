#include "tools/output/terminal.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <utility>

#include "core/shown_text.h"
#include "engine/tooling/tooling.h"
#include "tools/output/wording.h"

namespace stator::app {
namespace {

// U+202A to U+202E and U+2066 to U+2069 reorder the text around them. Gives the one that `text`
// starts with, or 0.
unsigned DirectionControlAt(std::string_view text) {
  if (text.size() < 3 || text[0] != '\xE2') return 0;
  if ((text[1] & 0xC0) != 0x80 || (text[2] & 0xC0) != 0x80) return 0;
  const auto code = static_cast<unsigned>(0x2000 | (text[1] & 0x3F) << 6 | (text[2] & 0x3F));
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ? code : 0;
}

constexpr size_t kLineWidth = 98;

constexpr std::string_view kWipeLine = "\r\x1B[K";

// A line that wraps cannot be replaced.
std::string CutToTerminal(std::string_view text) {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return std::string(StartOf(text, (known ? size.ws_col : 80) - 1));
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  for (size_t i = 0; i < text.size(); ++i) {
    if (const unsigned code = DirectionControlAt(text.substr(i)); code != 0) {
      absl::StrAppendFormat(&printable, "\\u%04x", code);
      i += 2;
      continue;
    }
    // U+0080 to U+009F are controls too. In UTF-8 they are 0xC2 and then that very byte.
    const bool is_high = text[i] == '\xC2' && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    if (is_high) ++i;
    const auto byte = static_cast<uint8_t>(text[i]);
    if (is_high || byte < 0x20 || byte == 0x7F) {
      absl::StrAppendFormat(&printable, "\\u%04x", byte);
    } else {
      printable += text[i];
    }
  }
  MakeUtf8(printable);
  return printable;
}

void AppendTable(std::string& out, const Rows& rows, size_t left_columns) {
  std::vector<size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (size_t at = 0; at < row.size(); ++at)
      widths[at] = std::max(widths[at], CountCharacters(row[at]));
  }
  for (const auto& row : rows) {
    for (size_t at = 0; at < row.size(); ++at) {
      const std::string gap(widths[at] - CountCharacters(row[at]), ' ');
      out += "  " + (at < left_columns ? row[at] + gap : gap + row[at]);
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
}

void AppendParagraph(std::string& out, const std::string& lead, const std::string& text) {
  if (text.empty()) return;
  std::string line = lead;
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(text, ' '))) {
    if (line.size() > lead.size() &&
        CountCharacters(line) + 1 + CountCharacters(word) > kLineWidth) {
      out += line + '\n';
      line.assign(lead.size(), ' ');
    }
    line += (line.size() > lead.size() ? " " : "") + word;
  }
  out += line + '\n';
}

ProgressLine::ProgressLine() : is_terminal_(isatty(STDERR_FILENO) == 1) {}

bool ProgressLine::IsDue() const {
  return is_terminal_ && std::chrono::steady_clock::now() >= next_change_;
}

void ProgressLine::Show(std::string_view text) {
  if (!IsDue()) return;
  next_change_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  is_showing_ = true;
  std::cerr << std::string(kWipeLine) + CutToTerminal(Printable(text));
}

void ProgressLine::Count(std::string_view doing, int64_t items, int64_t total) {
  if (!IsDue()) return;
  std::string text = std::string(doing) + ": " + Digits(items);
  if (total > 0 && items <= total) {
    text += " of " + Digits(total) + " items (" + std::to_string(100 * items / total) + "%)";
  } else {
    text += " items";
  }
  Show(text);
}

void ProgressLine::Say(std::string_view line) {
  std::cerr << std::string(isatty(STDERR_FILENO) == 1 ? kWipeLine : "") + Printable(line) + "\n";
}

void ProgressLine::Clear() {
  if (std::exchange(is_showing_, false)) std::cerr << kWipeLine;
  next_change_ = {};
}

}  // namespace stator::app
