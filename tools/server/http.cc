#include "tools/server/http.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <libdeflate.h>

#include <array>
#include <cstring>
#include <new>
#include <optional>
#include <random>
#include <utility>

#include "core/entropy.h"
#include "tools/server/errors.h"

namespace stator::app {
namespace {

namespace beast = boost::beast;
namespace http = boost::beast::http;

Method MethodOf(http::verb verb) {
  if (verb == http::verb::post) return Method::kPost;
  if (verb == http::verb::get) return Method::kGet;
  if (verb == http::verb::head) return Method::kHead;
  return verb == http::verb::options ? Method::kOptions : Method::kOther;
}

constexpr size_t kRequestIdLength = 52;
constexpr size_t kLeastBytesToCompress = 4096;

Coding CodingNamed(beast::string_view name) {
  if (name.empty() || beast::iequals(name, "identity")) return Coding::kIdentity;
  if (beast::iequals(name, "gzip")) return Coding::kGzip;
  return beast::iequals(name, "deflate") ? Coding::kDeflate : Coding::kUnknown;
}

// The known coding with the highest weight in a list such as "br, gzip;q=0.5, deflate;q=0".
Coding PreferredCoding(beast::string_view accept_encoding) {
  Coding preferred = Coding::kIdentity;
  double highest = 0;
  for (const auto& [name, parameters] : http::ext_list(accept_encoding)) {
    double weight = 1;
    for (const auto& [key, value] : parameters) {
      if (!absl::SimpleAtod({value.data(), value.size()}, &weight)) weight = 0;
    }
    if (CodingNamed(name) == Coding::kUnknown || weight <= highest) continue;
    preferred = CodingNamed(name);
    highest = weight;
  }
  return preferred;
}

std::string Compress(std::string_view plain, Coding coding) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> fastest(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (fastest == nullptr) throw std::bad_alloc();
  // Of the two formats, gzip has the longer wrapping.
  std::string packed(libdeflate_gzip_compress_bound(fastest.get(), plain.size()), '\0');
  const auto pack = coding == Coding::kGzip ? libdeflate_gzip_compress : libdeflate_zlib_compress;
  packed.resize(pack(fastest.get(), plain.data(), plain.size(), packed.data(), packed.size()));
  return packed;
}

const char* StatusLine(int status) {
  // clang-format off
  switch (status) {
    case 200: return "HTTP/1.1 200 OK";
    case 400: return "HTTP/1.1 400 Bad Request";
    case 403: return "HTTP/1.1 403 Forbidden";
    case 404: return "HTTP/1.1 404 Not Found";
    case 413: return "HTTP/1.1 413 Content Too Large";
    case 431: return "HTTP/1.1 431 Request Header Fields Too Large";
    case 503: return "HTTP/1.1 503 Service Unavailable";
    default:  return "HTTP/1.1 500 Internal Server Error";
  }
  // clang-format on
}

const char* ConnectionHeader(const HttpRequest& request) {
  if (!request.keep_alive) return "Connection: close\r\n";
  return request.http_1_0 ? "Connection: keep-alive\r\n" : "";
}

}  // namespace

// Beast's own message types allocate for every header. This keeps only the few that matter.
class MessageParser final : public http::basic_parser<true> {
 public:
  explicit MessageParser(HttpRequest& request) : request_(request) {
    header_limit(kMaxHeadBytes);
    body_limit(kMaxBodyBytes);
  }

  // True once, if the request has "Expect: 100-continue".
  bool TakeExpectation() { return is_header_done() && std::exchange(expects_continue_, false); }

 private:
  using Text = beast::string_view;
  using Code = beast::error_code;

  void on_request_impl(http::verb verb, Text /*verb_text*/, Text path, int version,
                       Code& /*error*/) override {
    request_.method = MethodOf(verb);
    request_.path.assign(path.data(), path.size());
    request_.http_1_0 = version < 11;
  }

  void on_field_impl(http::field field, Text name, Text value, Code& /*error*/) override {
    if (is_header_done()) return;  // A trailer must not pass for a header.
    if (std::string* const kept = PlaceFor(field, name)) kept->assign(value.data(), value.size());
    if (field == http::field::expect) expects_continue_ = beast::iequals(value, "100-continue");
    if (field == http::field::content_encoding) request_.body_coding = CodingNamed(value);
    if (field == http::field::accept_encoding) request_.accepted_coding = PreferredCoding(value);
  }

  std::string* PlaceFor(http::field field, Text name) {
    switch (field) {
      case http::field::host:
        return &request_.host;
      case http::field::authorization:
        return &request_.authorization;
      case http::field::origin:
        return &request_.origin;
      case http::field::access_control_request_headers:
        return &request_.requested_headers;
      default:
        return beast::iequals(name, "X-Amz-Target") ? &request_.target : nullptr;
    }
  }

  size_t on_body_impl(Text part, Code& /*error*/) override {
    request_.body.append(part.data(), part.size());
    return part.size();
  }
  size_t on_chunk_body_impl(uint64_t /*remaining*/, Text part, Code& error) override {
    return on_body_impl(part, error);
  }
  void on_finish_impl(Code& /*error*/) override { request_.keep_alive = keep_alive(); }

  void on_response_impl(int /*status*/, Text /*reason*/, int /*version*/,
                        Code& /*error*/) override {}
  void on_header_impl(Code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<uint64_t>& /*length*/, Code& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, Text /*extensions*/, Code& /*error*/) override {}
  // This overrides a function in a recent Boost, and nothing in 1.81.
  // NOLINTNEXTLINE(readability-*,modernize-use-override)
  void on_trailer_field_impl(http::field /*field*/, Text /*name*/, Text /*value*/,
                             Code& /*error*/) {}

  HttpRequest& request_;
  bool expects_continue_ = false;
};

struct RequestParser::State {
  Progress Refuse(int status, Error error) {
    refusal_status = status;
    refusal = std::move(error);
    return Progress::kRefused;
  }

  size_t unparsed() const { return end - begin; }
  size_t Feed(beast::error_code& error) {
    const size_t used = message->put(boost::asio::const_buffer(&input[begin], unparsed()), error);
    begin += used;
    return used;
  }
  // Beast's own limit on the head starts again with each Feed, so we count for ourselves.
  void FeedHead(beast::error_code& error) {
    head_bytes += Feed(error);
    const size_t to_come = error == http::error::need_more ? unparsed() + 1 : 0;
    if (head_bytes + to_come > kMaxHeadBytes) error = http::error::header_limit;
  }

  HttpRequest request;
  size_t head_bytes = 0;
  std::optional<MessageParser> message{std::in_place, request};
  int refusal_status = 0;
  Error refusal;

  // The bytes from `begin` to `end` are yet to be parsed.
  size_t begin = 0;
  size_t end = 0;
  std::array<char, kMaxHeadBytes> input;
};

RequestParser::RequestParser() : state_(std::make_unique_for_overwrite<State>()) {}
RequestParser::~RequestParser() = default;

std::span<char> RequestParser::Room() {
  State& state = *state_;
  std::memmove(state.input.data(), state.input.data() + state.begin, state.unparsed());
  state.end -= std::exchange(state.begin, 0);
  return std::span(state.input).subspan(state.end);
}

void RequestParser::Received(size_t bytes) { state_->end += bytes; }

RequestParser::Progress RequestParser::Parse() {
  State& state = *state_;
  if (state.unparsed() == 0) return Progress::kNeedsMore;
  beast::error_code error;
  if (!state.message->is_header_done()) state.FeedHead(error);
  while (!error && !state.message->is_done() && state.unparsed() > 0) state.Feed(error);

  if (error == http::error::body_limit) {
    return state.Refuse(413, errors::kBodyTooLarge(kMaxBodyBytes));
  }
  if (error == http::error::header_limit || state.unparsed() == state.input.size()) {
    return state.Refuse(431, errors::kHeadTooLarge(kMaxHeadBytes));
  }
  if (error && error != http::error::need_more) {
    return state.Refuse(400, errors::kMalformedHttp(error.message()));
  }
  if (state.message->is_done()) return Progress::kComplete;
  return state.message->TakeExpectation() ? Progress::kNeedsContinue : Progress::kNeedsMore;
}

HttpRequest& RequestParser::request() { return state_->request; }

void RequestParser::Next() {
  HttpRequest& request = state_->request;
  for (std::string* text : {&request.body, &request.target, &request.host, &request.authorization,
                            &request.origin, &request.requested_headers}) {
    text->clear();
  }
  if (request.body.capacity() > kSmallMessageBytes) request.body.shrink_to_fit();
  request.body_coding = request.accepted_coding = Coding::kIdentity;
  state_->head_bytes = 0;
  state_->message.emplace(request);
}

int RequestParser::refusal_status() const { return state_->refusal_status; }
const Error& RequestParser::refusal() const { return state_->refusal; }

Status InflateBody(HttpRequest& request) {
  if (request.body_coding == Coding::kIdentity) return {};
  if (request.body_coding == Coding::kUnknown) return errors::kUnknownCoding();
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (inflater == nullptr) throw std::bad_alloc();
  const bool is_gzip = request.body_coding == Coding::kGzip;
  const auto inflate = is_gzip ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
  // Only the pages that are written take memory.
  const auto plain = std::make_unique_for_overwrite<std::array<char, kMaxBodyBytes>>();
  size_t size = 0;
  // A body may be several members, one after another.
  for (std::string_view rest = request.body; !rest.empty();) {
    size_t read = 0;
    size_t written = 0;
    const libdeflate_result result =
        inflate(inflater.get(), rest.data(), rest.size(), plain->data() + size,
                plain->size() - size, &read, &written);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return errors::kInflatesTooFar(kMaxBodyBytes);
    if (result != LIBDEFLATE_SUCCESS) return errors::kBadCoding(is_gzip ? "gzip" : "deflate");
    rest.remove_prefix(read);
    size += written;
  }
  request.body.assign(plain->data(), size);
  return {};
}

ReplyFormatter::ReplyFormatter() : request_id_(kRequestIdLength, 'A') {
  std::mt19937_64 random(Entropy());
  for (char& letter : request_id_) letter = static_cast<char>('A' + random() % 26);
}

void ReplyFormatter::Format(const HttpRequest& request, const HttpReply& reply,
                            std::string& bytes) {
  AdvanceRequestId();
  RefreshDate();
  const absl::string_view content_type(reply.content_type.data(), reply.content_type.size());
  std::string_view body = reply.body;
  std::string packed;
  const char* coding_header = "";
  if (request.accepted_coding != Coding::kIdentity && body.size() >= kLeastBytesToCompress) {
    packed = Compress(body, request.accepted_coding);
    body = packed;  // As at AWS, the checksum is of the bytes that are sent.
    coding_header = request.accepted_coding == Coding::kGzip ? "Content-Encoding: gzip\r\n"
                                                             : "Content-Encoding: deflate\r\n";
  }
  bytes.clear();
  // clang-format off
  absl::StrAppend(&bytes, StatusLine(reply.status),
                  "\r\nDate: ", date_,
                  "\r\nContent-Type: ", content_type,
                  "\r\nContent-Length: ", body.size(),
                  "\r\nx-amzn-RequestId: ", request_id_,
                  "\r\nx-amz-crc32: ", libdeflate_crc32(0, body.data(), body.size()),
                  "\r\n", ConnectionHeader(request), coding_header, reply.more_headers, "\r\n");
  // clang-format on
  if (request.method != Method::kHead) bytes += body;
}

void ReplyFormatter::AdvanceRequestId() {
  for (char& letter : request_id_) {
    if (++letter <= 'Z') return;
    letter = 'A';
  }
}

void ReplyFormatter::RefreshDate() {
  const std::time_t now = std::time(nullptr);
  if (now == second_) return;
  second_ = now;
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&now, &parts));
  date_ = text.data();
}

}  // namespace stator::app
