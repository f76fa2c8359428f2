#include <absl/strings/escaping.h>
#include <absl/strings/str_format.h>

#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/blob.h"
#include "core/key_encoding.h"
#include "core/number.h"
#include "docs/tour/programs/chapters.h"

namespace stator::tour {
namespace {

std::string Hex(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) absl::StrAppendFormat(&text, " %02x", byte);
  return text;
}

// From a key's bytes to what it stands for. Like a tree, the map knows nothing but byte order.
using InByteOrder = std::map<std::string, std::string>;

void PrintKeys(std::string_view title, const InByteOrder& keys) {
  std::cout << '\n' << title << '\n';
  for (const auto& [bytes, meaning] : keys) {
    std::cout << "  " << std::left << std::setw(15) << meaning << Hex(bytes) << '\n';
  }
}

void ShowItem() {
  const Item item = {{"n", 7}, {"id", "ab"}};
  std::cout << item << " is" << Hex(Blob::Of(item)->attributes()) << '\n';
}

void ShowNumbers() {
  InByteOrder as_text;
  InByteOrder packed;
  for (const std::string text : {"9", "10", "-1", "-20", "0", "0.5", "1e1", "1234.5"}) {
    as_text[text] = text;
    std::string& spellings = packed[std::string(Number::Parse(text)->packed())];
    spellings += spellings.empty() ? text : " and " + text;
  }
  std::cout << "\nNumbers as text:";
  for (const auto& [bytes, text] : as_text) std::cout << ' ' << text;
  std::cout << '\n';
  PrintKeys("Numbers packed:", packed);
}

void ShowPairs() {
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {"a", "z"}, {"ab", "a"}, {"a", "ba"}};
  InByteOrder joined;
  InByteOrder encoded;
  for (const auto& [first, second] : pairs) {
    const std::string meaning = absl::CHexEscape(absl::StrFormat("(%s, %s)", first, second));
    joined[first + second] += meaning;

    std::string key;
    AppendKeyComponent(key, first, /*is_last=*/false);
    AppendKeyComponent(key, second, /*is_last=*/true);
    encoded[key] += meaning;
  }
  PrintKeys("Pairs joined:", joined);
  PrintKeys("Pairs encoded:", encoded);
}

}  // namespace

void Keys() {
  ShowItem();
  ShowNumbers();
  ShowPairs();
}

}  // namespace stator::tour
