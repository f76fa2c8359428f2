#include "engine/ops/arn.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdint>
#include <random>

#include "core/entropy.h"

namespace stator {
namespace {

// Removes and returns what comes before the first `separator`, or all of `text` if it has none.
std::string_view TakeArnField(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

}  // namespace

std::optional<Arn> Arn::Parse(std::string_view text) {
  if (text.ends_with('/')) return std::nullopt;
  if (TakeArnField(text, ':') != "arn") return std::nullopt;
  if (!TakeArnField(text, ':').starts_with("aws")) return std::nullopt;
  if (TakeArnField(text, ':') != "dynamodb") return std::nullopt;

  // The region is whatever the database was given, colons and all, so work back from its end.
  constexpr std::string_view kResource = ":table/";
  const std::string_view owner = text.substr(0, text.rfind(kResource));
  const size_t colon = owner.rfind(':');
  if (owner.size() == text.size() || colon == std::string_view::npos) return std::nullopt;
  Arn arn{.region = owner.substr(0, colon), .account_id = owner.substr(colon + 1)};
  text.remove_prefix(owner.size() + kResource.size());
  arn.table_name = TakeArnField(text, '/');
  arn.kind = TakeArnField(text, '/');
  arn.id = text;
  if (arn.table_name.empty() || arn.kind.empty() != arn.id.empty()) return std::nullopt;
  return arn;
}

std::string Arn::ToString() const {
  std::string text = "arn:aws:dynamodb:";
  text.append(region).append(":").append(account_id).append(":table/").append(table_name);
  if (!kind.empty()) text.append("/").append(kind).append("/").append(id);
  return text;
}

bool IsRegionName(std::string_view text) {
  constexpr size_t kLongest = 63;
  const auto fits = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  return !text.empty() && text.size() <= kLongest && std::all_of(text.begin(), text.end(), fits);
}

std::string NewUuid() {
  std::mt19937_64 random(Entropy());
  std::string uuid = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";
  for (char& digit : uuid) {
    if (digit == 'x') digit = "0123456789abcdef"[random() % 16];
  }
  return uuid;
}

}  // namespace stator
