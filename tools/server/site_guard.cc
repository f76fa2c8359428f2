#include "tools/server/site_guard.h"

#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <array>

#include "tools/server/errors.h"

namespace stator::app {
namespace {

// Top-level names that are not in the public DNS.
constexpr auto kPrivateDomains = std::to_array<std::string_view>(
    {"localhost", "localdomain", "local", "internal", "test", "svc"});

bool SameHostName(std::string_view left, std::string_view right) {
  return absl::EqualsIgnoreCase({left.data(), left.size()}, {right.data(), right.size()});
}

std::string_view NameInHost(std::string_view host) {
  host = host.substr(0, host.find(':'));
  if (host.ends_with('.')) host.remove_suffix(1);
  return host;
}

bool AllowsHost(std::string_view host, const std::vector<std::string>& allowed) {
  if (host.starts_with('[')) return true;  // An IPv6 address.
  const std::string_view name = NameInHost(host);
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return true;  // Such as localhost, or a compose service.
  // To a browser, a name that ends in a number is an IPv4 address.
  const std::string_view top = name.substr(dot + 1);
  if (!top.empty() && absl::c_all_of(top, absl::ascii_isdigit)) return true;

  const auto is_top = [&](std::string_view domain) { return SameHostName(top, domain); };
  const auto is_name = [&](std::string_view given) {
    return given == "*" || SameHostName(name, NameInHost(given));
  };
  return absl::c_any_of(kPrivateDomains, is_top) || absl::c_any_of(allowed, is_name);
}

// A proxy in front may speak HTTPS.
bool IsSameOrigin(const HttpRequest& request) {
  return request.origin == "http://" + request.host || request.origin == "https://" + request.host;
}

}  // namespace

bool AllowsOrigin(const HttpRequest& request, const std::vector<std::string>& allowed_origins) {
  return absl::c_any_of(allowed_origins, [&](const std::string& origin) {
    return origin == "*" || origin == request.origin;
  });
}

// It is safe to echo a header's value: the parser lets no line break into one.
std::string CorsHeaders(const HttpRequest& request,
                        const std::vector<std::string>& allowed_origins) {
  if (!AllowsOrigin(request, allowed_origins)) return {};
  std::string lines =
      absl::StrCat("Access-Control-Allow-Origin: ", request.origin, "\r\nVary: Origin\r\n",
                   "Access-Control-Expose-Headers: Date, x-amzn-RequestId, x-amz-crc32\r\n");
  if (request.method == Method::kOptions) {
    absl::StrAppend(&lines, "Access-Control-Allow-Methods: GET, POST\r\n",
                    "Access-Control-Allow-Headers: ", request.requested_headers, "\r\n",
                    "Access-Control-Max-Age: 600\r\n");
  }
  return lines;
}

Status CheckSite(const HttpRequest& request, const AllowedSites& allowed) {
  if (!AllowsHost(request.host, allowed.hosts)) {
    return errors::kHostNotAllowed(NameInHost(request.host));
  }
  if (request.origin.empty() || IsSameOrigin(request) || AllowsOrigin(request, allowed.origins)) {
    return {};
  }
  return errors::kOriginNotAllowed(request.origin);
}

}  // namespace stator::app
