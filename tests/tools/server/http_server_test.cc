// What takes lower limits, or a hand inside the database. The rest is in tests/server/.

#include "tools/server/http_server.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <deque>
#include <optional>
#include <thread>

#include "engine/ops/engine.h"
#include "tests/matchers.h"
#include "txn/schema_change.h"

namespace stator::app {
namespace {

using testing::HasSubstr;

std::string ListingHead(const std::string& path, size_t body_bytes) {
  return "POST " + path + " HTTP/1.1\r\nX-Amz-Target: DynamoDB_20120810.ListTables\r\n" +
         "Content-Length: " + std::to_string(body_bytes) + "\r\n\r\n";
}

std::string Listing(const std::string& path = "/") { return ListingHead(path, 2) + "{}"; }

class Caller {
 public:
  explicit Caller(const HttpServer& server) {
    const std::string url = server.url();
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(std::stoi(url.substr(url.rfind(':') + 1)));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const timeval patience{.tv_sec = 20, .tv_usec = 0};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    EXPECT_EQ(connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  }
  Caller(const Caller&) = delete;
  ~Caller() { close(socket_); }

  bool Send(const std::string& bytes) const {
    return send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) >= 0;
  }
  // Empty once the server has hung up.
  std::string Receive() const {
    std::array<char, 4096> bytes{};
    const ssize_t count = recv(socket_, bytes.data(), bytes.size(), 0);
    return count < 0 ? "nothing came" : std::string(bytes.data(), count);
  }
  std::string Ask(const std::string& request) const { return Send(request) ? Receive() : ""; }

 private:
  const int socket_ = socket(AF_INET, SOCK_STREAM, 0);
};

// With one I/O thread.
struct Serving {
  explicit Serving(const ServerLimits& limits = {})
      : server(HttpServer::Listen("127.0.0.1", 0, limits).value()) {}
  ~Serving() {
    server.Stop();
    thread.join();
  }

  Store& store() const { return *Engine::Of(databases->Find("")->database).store; }

  std::unique_ptr<Databases> databases = Databases::Open({}).value();
  Routes routes;
  HttpServer server;
  std::thread thread{[this] { server.Run(*databases, routes, 1, [] {}); }};
};

constexpr std::chrono::milliseconds kShortPatience{50};

TEST(HttpServer, RequestsThatAreHeldUpHoldUpNoOtherConnection) {
  const Serving serving;
  const Caller other(serving.server);
  for (const int crowd : {10, 300, 10}) {
    std::optional<SchemaChange> long_change(serving.store());
    std::deque<Caller> held_up;
    for (int i = 0; i < crowd; ++i) held_up.emplace_back(serving.server).Send(Listing());
    for (int i = 0; i < 50; ++i) ASSERT_THAT(other.Ask(Listing("/db/other")), HasSubstr("200 OK"));
    long_change.reset();
    for (const Caller& caller : held_up) ASSERT_THAT(caller.Receive(), HasSubstr("200 OK"));
  }
}

TEST(HttpServer, HangsUpOnAnIdleOrTricklingClientButNotOnOneThatItKeepsWaiting) {
  const Serving serving({.patience = std::chrono::milliseconds(1500)});
  std::optional<SchemaChange> long_change(serving.store());
  const Caller waiting(serving.server);
  waiting.Send(Listing());
  const Caller idle(serving.server);
  const Caller trickling(serving.server);
  trickling.Send(ListingHead("/", 2000));
  int sent = 0;
  for (; sent < 2000 && trickling.Send(" "); ++sent) usleep(10'000);
  EXPECT_LT(sent, 2000);
  EXPECT_EQ(idle.Receive(), "");
  long_change.reset();
  EXPECT_THAT(waiting.Receive(), HasSubstr("200 OK"));
}

TEST(HttpServer, AConnectionPastTheLimitIsToldSoAndIdleOnesMakeWay) {
  const Serving serving({.connections = 1, .patience_when_full = kShortPatience});
  const Caller idle(serving.server);
  std::string reply = Caller(serving.server).Ask(Listing());
  EXPECT_THAT(reply, AllOf(HasSubstr(" 503 "), HasSubstr("limit of 1 connections")));
  for (int tries = 0; tries < 2000 && !reply.starts_with("HTTP/1.1 200"); ++tries) {
    usleep(10'000);
    reply = Caller(serving.server).Ask(Listing());
  }
  EXPECT_THAT(reply, HasSubstr("200 OK"));
  EXPECT_EQ(idle.Receive(), "");
}

TEST(HttpServer, LargeRequestsShareALimitThatSmallOnesAreFreeOf) {
  const Serving serving({.bytes_in_transit = 200'000});
  const auto padded = [](size_t bytes) {
    return ListingHead("/", bytes) + "{" + std::string(bytes - 2, ' ') + "}";
  };
  const Caller modest(serving.server);
  for (int i = 0; i < 3; ++i) EXPECT_THAT(modest.Ask(padded(150'000)), HasSubstr("200 OK"));
  EXPECT_THAT(Caller(serving.server).Ask(padded(250'000)), HasSubstr("limit of 200000 bytes"));
  EXPECT_THAT(modest.Ask(padded(150'000)), HasSubstr("200 OK"));

  const Serving full({.bytes_in_transit = 0});
  EXPECT_THAT(Caller(full.server).Ask(padded(60'000)), HasSubstr("200 OK"));
}

}  // namespace
}  // namespace stator::app
