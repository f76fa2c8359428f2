#include "tools/output/wording.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <sstream>

#include "core/shown_text.h"

namespace stator::app {

std::string Figure(double number) {
  if (number < 9.95) {
    const double steps = number < 1 ? 100 : 10;
    return absl::StrFormat("%g", std::round(number * steps) / steps);
  }
  std::string digits = absl::StrFormat("%.0f", number);
  for (size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

std::string Digits(int64_t number) { return Figure(static_cast<double>(number)); }

std::string CountOf(int64_t number, std::string_view noun) {
  std::string text = Digits(number).append(" ").append(noun);
  if (number == 1) return text;
  const bool takes_ies = noun.ends_with('y') && !noun.ends_with("ey") && !noun.ends_with("ay");
  return takes_ies ? text.substr(0, text.size() - 1) + "ies" : text + "s";
}

std::string SizeInWords(int64_t bytes) {
  auto size = static_cast<double>(bytes);
  for (const char* unit : {" B", " KB", " MB"}) {
    if (size < 1024) return Figure(size) + unit;
    size /= 1024;
  }
  return Figure(size) + " GB";
}

std::string Percent(double share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  if (share > 0.995 && share < 1 - 1e-9) return ">99%";
  return Figure(100 * share) + "%";
}

std::string TimeSpan(Seconds time) {
  const double seconds = time.count();
  if (seconds >= 7200) return Figure(seconds / 3600) + "h";
  if (seconds >= 120) return Figure(seconds / 60) + "m";
  if (seconds >= 1 || seconds == 0) return Figure(seconds) + "s";
  return seconds >= 1e-3 ? Figure(seconds * 1e3) + "ms" : Figure(seconds * 1e6) + "us";
}

std::string DescribeItem(const Item& item, bool in_full) {
  constexpr size_t kLongestItemText = 300;
  std::ostringstream out;
  out << item;
  std::string text = out.str();
  if (in_full || text.size() <= kLongestItemText) return text;
  return std::string(StartOf(text, kLongestItemText)) + "... (" +
         CountOf(item.size_bytes(), "byte") + ")";
}

}  // namespace stator::app
