#include "tools/transfer/endpoint/http_client.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <curl/curl.h>
#include <dlfcn.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "core/invariant.h"
#include "core/try.h"
#include "tools/output/terminal.h"

namespace stator::app {
namespace {

// libcurl is loaded when a remote endpoint is first opened, and is never linked. It brings some
// thirty libraries with it, which would slow every start of the server and swell the wheel.
struct Libcurl {
  void* Find(const char* name) {
    void* function = dlsym(library, name);
    is_complete &= function != nullptr;
    return function;
  }

  void* library;
  bool is_complete = true;
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define STATOR_CURL(name) \
  decltype(&curl_##name) name = reinterpret_cast<decltype(name)>(Find("curl_" #name))
  // NOLINTEND(bugprone-macro-parentheses)
  STATOR_CURL(version_info);
  STATOR_CURL(global_init);
  STATOR_CURL(easy_init);
  STATOR_CURL(easy_setopt);
  STATOR_CURL(easy_perform);
  STATOR_CURL(easy_getinfo);
  STATOR_CURL(easy_header);
  STATOR_CURL(easy_strerror);
  STATOR_CURL(easy_cleanup);
  STATOR_CURL(slist_append);
  STATOR_CURL(slist_free_all);
  STATOR_CURL(url);
  STATOR_CURL(url_set);
  STATOR_CURL(url_get);
  STATOR_CURL(url_cleanup);
  STATOR_CURL(free);
#undef STATOR_CURL
};

// The first that signs every header, as AWS demands of X-Amz-Target and the session token.
constexpr unsigned kOldestLibcurl = 0x075600;

Error LibcurlIsMissing(const std::string& cause) {
  return {.message = "a remote endpoint needs libcurl 7.86 or later, but " + cause +
                     ". On Debian: apt-get install libcurl4 ca-certificates"};
}

// It stays loaded until the process ends.
Result<Libcurl> LoadLibcurl() {
  void* library = nullptr;
  for (const char* file : {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"}) {
    if (library == nullptr) library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  }
  if (library == nullptr) return LibcurlIsMissing("libcurl.so.4 cannot be loaded");
  const Libcurl curl{library};
  if (!curl.is_complete || curl.version_info(CURLVERSION_NOW)->version_num < kOldestLibcurl) {
    return LibcurlIsMissing("this system's is older");
  }
  if (curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
    return LibcurlIsMissing("it failed to start");
  return curl;
}

// Takes http or https, a host, a port and a path, and nothing else. It parses as libcurl does, so
// the host that it gives is the one that will be called.
Result<std::string> HostIn(const Libcurl& curl, const std::string& text) {
  // The errors do not quote the text, which may hold a password or a token.
  if (text.find_first_of("@?#") != std::string::npos) {
    return Error{.message =
                     "an endpoint's URL takes no user name, query or fragment. Credentials come "
                     "from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"};
  }
  const std::string lower = absl::AsciiStrToLower(text);
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl.url(), curl.url_cleanup);
  char* host = nullptr;
  if (!(lower.starts_with("http://") || lower.starts_with("https://")) ||
      curl.url_set(url.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK ||
      curl.url_get(url.get(), CURLUPART_HOST, &host, 0) != CURLUE_OK) {
    return Error{.message =
                     "an endpoint is a URL such as http://127.0.0.1:8000 or "
                     "https://dynamodb.eu-west-2.amazonaws.com"};
  }
  std::string parsed = absl::AsciiStrToLower(host);
  curl.free(host);
  return parsed;
}

bool IsLoopback(const std::string& host) {
  const bool is_ipv4 = host.find_first_not_of("0123456789.") == std::string::npos;
  if (is_ipv4) return host.starts_with("127.") || host == "0.0.0.0";
  return host == "localhost" || host == "localhost." || host.ends_with(".localhost") ||
         host == "[::1]" || host == "[::]" || host.starts_with("[::ffff:127.");
}

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The value goes into a header, where a line break would start another.
Result<std::string> HeaderSafeVariable(const char* name) {
  std::string value = EnvironmentVariable(name);
  if (std::all_of(value.begin(), value.end(), absl::ascii_isgraph)) return value;
  return Error{.message = std::string(name) + " holds a space, a line break or the like"};
}

Result<std::string> SigningRegion(const std::string& host) {
  if (std::string region = RegionInHost(host); !region.empty()) return region;
  for (const char* name : {"AWS_REGION", "AWS_DEFAULT_REGION"}) {
    STATOR_ASSIGN(std::string region, HeaderSafeVariable(name));
    if (region.find_first_of(":/,") != std::string::npos) {
      return Error{.message = std::string(name) + " is not the name of a region"};
    }
    if (!region.empty()) return region;
  }
  return std::string("us-east-1");
}

struct AwsSettings {
  // If these are empty, requests are not signed.
  std::string access_key_id{};
  std::string secret_access_key{};
  std::string session_token{};
  std::string region{};
  std::string ca_bundle{};
  std::optional<int> max_attempts{};
};

Result<AwsSettings> ReadAwsSettings(const std::string& host) {
  AwsSettings settings{.ca_bundle = EnvironmentVariable("AWS_CA_BUNDLE")};
  STATOR_ASSIGN(settings.access_key_id, HeaderSafeVariable("AWS_ACCESS_KEY_ID"));
  STATOR_ASSIGN(settings.secret_access_key, HeaderSafeVariable("AWS_SECRET_ACCESS_KEY"));
  STATOR_ASSIGN(settings.session_token, HeaderSafeVariable("AWS_SESSION_TOKEN"));
  STATOR_ASSIGN(settings.region, SigningRegion(host));
  if (settings.access_key_id.empty() != settings.secret_access_key.empty()) {
    return Error{.message = "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither"};
  }
  if (const std::string attempts = EnvironmentVariable("AWS_MAX_ATTEMPTS"); !attempts.empty()) {
    int number = 0;
    if (!absl::SimpleAtoi(attempts, &number) || number < 1) {
      return Error{.message = "AWS_MAX_ATTEMPTS must be a whole number, 1 or more"};
    }
    settings.max_attempts = number;
  }
  return settings;
}

constexpr long kConnectSeconds = 10;
constexpr long kSilentSeconds = 90;
constexpr size_t kLargestHttpReply = size_t{256} << 20;

size_t AppendToReply(char* bytes, size_t /*one*/, size_t count, void* reply) {
  auto& body = *static_cast<std::string*>(reply);
  if (body.size() + count > kLargestHttpReply) return 0;
  body.append(bytes, count);
  return count;
}

class CurlClient final : public HttpClient {
 public:
  CurlClient(const Libcurl& curl, std::string url, bool is_loopback, AwsSettings settings)
      : curl_(curl),
        url_(std::move(url)),
        is_loopback_(is_loopback),
        settings_(std::move(settings)) {}
  ~CurlClient() override {
    for (CURL* connection : idle_) curl_.easy_cleanup(connection);
  }

  Result<std::string> Post(std::string_view target, std::string_view json,
                           Support support) override {
    for (BackOff back_off;; back_off.Wait()) {
      Answer answer = PostOnce(target, json);
      if (answer.status != 0) has_answered_ = true;
      // An endpoint that has never answered is more likely mistyped than busy.
      ServerRefusal refusal{.error = {.message = answer.mishap},
                            .most_attempts = has_answered_ ? kAttemptsAfterFaults : 1};
      if (answer.mishap.empty()) {
        if (answer.status == 200) return std::move(answer.body);
        refusal = ReadRefusal(static_cast<int>(answer.status), answer.body, support);
        refusal.error.message = refusal.exception + ": " + refusal.error.message;
      }
      const int attempts = back_off.waits() + 1;
      if (refusal.most_attempts == 1 ||
          attempts >= settings_.max_attempts.value_or(refusal.most_attempts)) {
        return Explain(std::move(refusal.error), target, attempts);
      }
    }
  }

 private:
  struct Answer {
    std::string mishap{};  // Why the reply did not come whole.
    long status{};
    std::string body{};
  };

  Error Explain(Error error, std::string_view target, int attempts) const {
    constexpr size_t kLongestMessage = 1000;
    constexpr size_t kLongestDummy = 7;  // "test" and "local" are also words in messages.
    // A complaint about a signature may quote the credentials.
    std::string cause = error.message;
    for (const std::string* secret :
         {&settings_.session_token, &settings_.secret_access_key, &settings_.access_key_id}) {
      if (secret->size() > kLongestDummy) absl::StrReplaceAll({{*secret, "[hidden]"}}, &cause);
    }
    // What follows the first line of a complaint about a signature is the signed request.
    cause.resize(std::min({cause.find('\n'), cause.size(), kLongestMessage}));
    if (error.code == ErrorCode::kAccessDenied) {
      cause += settings_.access_key_id.empty()
                   ? ". Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
                   : ". Check the credentials and the region (" + settings_.region + ")";
    }
    const std::string operation(target.substr(target.rfind('.') + 1));
    const std::string times = attempts > 1 ? absl::StrCat(" ", attempts, " times") : "";
    error.message = Printable(absl::StrCat(operation, " failed", times, " at ", url_, ": ", cause));
    return error;
  }

  Answer PostOnce(std::string_view target, std::string_view json) {
    curl_slist* headers = curl_.slist_append(nullptr, "Content-Type: application/x-amz-json-1.0");
    curl_.slist_append(headers, ("X-Amz-Target: " + std::string(target)).c_str());
    if (!settings_.access_key_id.empty() && !settings_.session_token.empty()) {
      curl_.slist_append(headers, ("X-Amz-Security-Token: " + settings_.session_token).c_str());
    }

    Answer answer;
    CURL* connection = TakeConnection();
    curl_.easy_setopt(connection, CURLOPT_HTTPHEADER, headers);
    curl_.easy_setopt(connection, CURLOPT_POSTFIELDSIZE_LARGE,
                      static_cast<curl_off_t>(json.size()));
    curl_.easy_setopt(connection, CURLOPT_POSTFIELDS, json.data());
    curl_.easy_setopt(connection, CURLOPT_WRITEDATA, &answer.body);
    curl_header* checksum = nullptr;
    if (const CURLcode code = curl_.easy_perform(connection); code != CURLE_OK) {
      answer.mishap = curl_.easy_strerror(code);
    } else if (curl_.easy_header(connection, "x-amz-crc32", 0, CURLH_HEADER, -1, &checksum) ==
               CURLHE_OK) {
      const auto* bytes = reinterpret_cast<const Bytef*>(answer.body.data());
      if (std::to_string(crc32_z(0, bytes, answer.body.size())) != checksum->value) {
        answer.mishap = "the reply was damaged on its way: it does not match its x-amz-crc32";
      }
    }
    curl_.easy_getinfo(connection, CURLINFO_RESPONSE_CODE, &answer.status);
    curl_.slist_free_all(headers);

    const std::lock_guard lock(mutex_);
    idle_.push_back(connection);
    return answer;
  }

  CURL* TakeConnection() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return NewConnection();
    CURL* connection = idle_.back();
    idle_.pop_back();
    return connection;
  }

  // Unless it is told to, libcurl follows no redirect and reads no .netrc.
  CURL* NewConnection() const {
    CURL* connection = curl_.easy_init();
    STATOR_INVARIANT(connection != nullptr);
    const auto set = [&](CURLoption option, auto value) {
      curl_.easy_setopt(connection, option, value);
    };
    set(CURLOPT_URL, url_.c_str());
    set(CURLOPT_USERAGENT, "stator/" STATOR_VERSION);
    set(CURLOPT_WRITEFUNCTION, &AppendToReply);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, kSilentSeconds);
    if (is_loopback_) set(CURLOPT_PROXY, "");
    if (!settings_.ca_bundle.empty()) set(CURLOPT_CAINFO, settings_.ca_bundle.c_str());
    if (!settings_.access_key_id.empty()) {
      set(CURLOPT_AWS_SIGV4, ("aws:amz:" + settings_.region + ":dynamodb").c_str());
      set(CURLOPT_USERNAME, settings_.access_key_id.c_str());
      set(CURLOPT_PASSWORD, settings_.secret_access_key.c_str());
    }
    return connection;
  }

  const Libcurl curl_;
  const std::string url_;
  const bool is_loopback_;
  const AwsSettings settings_;
  std::atomic<bool> has_answered_ = false;
  std::mutex mutex_;
  std::vector<CURL*> idle_;
};

}  // namespace

// The region follows the service's label, whatever stands around the two:
//   streams.dynamodb.eu-west-2.amazonaws.com
//   123456789012.ddb.eu-west-2.api.aws
//   vpce-1a2b-3c4d.dynamodb.eu-west-2.vpce.amazonaws.com
std::string RegionInHost(const std::string& host) {
  if (!absl::StrContains(host, ".amazon") && !absl::StrContains(host, ".aws")) return "";
  const std::vector<std::string> labels = absl::StrSplit(host, '.');
  for (size_t at = 1; at < labels.size(); ++at) {
    const std::string& service = labels[at - 1];
    const bool is_region =
        absl::StrContains(labels[at], '-') && absl::ascii_isdigit(labels[at].back());
    if (is_region &&
        (absl::StrContains(service, "dynamodb") || absl::StrContains(service, "ddb"))) {
      return labels[at];
    }
  }
  return "";
}

Result<std::unique_ptr<HttpClient>> HttpClient::Open(const std::string& url) {
  STATOR_ASSIGN(const Libcurl curl, LoadLibcurl());
  STATOR_ASSIGN(const std::string host, HostIn(curl, url));
  STATOR_ASSIGN(AwsSettings settings, ReadAwsSettings(host));
  return std::unique_ptr<HttpClient>(
      std::make_unique<CurlClient>(curl, url, IsLoopback(host), std::move(settings)));
}

}  // namespace stator::app
