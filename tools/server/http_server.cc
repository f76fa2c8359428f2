#include "tools/server/http_server.h"

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <deque>
#include <optional>
#include <thread>
#include <vector>

#include "core/allocator.h"
#include "core/memory_use.h"
#include "core/try.h"
#include "tools/server/connection.h"
#include "tools/server/errors.h"
#include "tools/server/threads.h"

namespace stator::app {
namespace {

using asio::ip::tcp;
using ListenError = boost::system::error_code;

constexpr std::chrono::milliseconds kPauseAfterFailedAccept{50};
constexpr size_t kMostTurnedAway = 8;
// An I/O thread is relieved after one to two of these.
constexpr std::chrono::milliseconds kBetweenRounds{10};
constexpr std::chrono::milliseconds kBetweenIdleRounds{50};
constexpr std::chrono::milliseconds kBetweenSweeps{250};
constexpr std::chrono::seconds kIdleAfter{5};
constexpr size_t kLeastWorthReturning = size_t{4} << 20;

}  // namespace

// The server's rounds. It finds I/O threads that are held up and clients that are overdue, and
// gives memory back to the system when the data has shrunk.
class Watchdog {
 public:
  Watchdog(std::deque<EventLoop>& loops, Workers& workers, Clients& clients)
      : loops_(loops), workers_(workers), clients_(clients) {}

  std::chrono::milliseconds TimeToNextRound() const {
    return std::chrono::steady_clock::now() - last_work_ > kIdleAfter ? kBetweenIdleRounds
                                                                      : kBetweenRounds;
  }

  void MakeRound() {
    const Clients::Time now = std::chrono::steady_clock::now();
    for (EventLoop& loop : loops_) {
      if (loop.Look(workers_)) last_work_ = now;
    }
    if (now - last_sweep_ < kBetweenSweeps) return;
    last_sweep_ = now;
    clients_.Sweep(now);
    ReturnMemoryIfDataShrank();
  }

 private:
  // Each thread has a heap of its own, which no other can trim until it has ended.
  void ReturnMemoryIfDataShrank() {
    const size_t in_use = MemoryInUse();
    most_memory_ = std::max(most_memory_, in_use);
    if (most_memory_ - in_use < std::max(kLeastWorthReturning, most_memory_ / 8)) return;
    most_memory_ = in_use;
    workers_.RetireAll();
    for (EventLoop& loop : loops_) asio::post(loop.context(), ReturnFreeMemory);
  }

  std::deque<EventLoop>& loops_;
  Workers& workers_;
  Clients& clients_;
  Clients::Time last_sweep_{};
  Clients::Time last_work_{};
  size_t most_memory_ = 0;
};

class HttpServer::Listener {
 public:
  explicit Listener(const ServerLimits& limits) : clients_(limits) {}

  Status Listen(const std::string& host, uint16_t port) {
    const std::string name = host.empty() ? "127.0.0.1" : host;
    STATOR_ASSIGN(const asio::ip::address address, Resolve(name));
    const ListenError error = Bind({address, port});
    if (error == asio::error::address_in_use) return errors::kPortTaken(port, name);
    if (error) return errors::kCannotListen(port, name, error.message());
    // Some clients take "localhost" for ::1 alone. A machine without IPv6 has no such client.
    if (host.empty() && Bind({asio::ip::address_v6::loopback(), endpoint().port()})) {
      acceptors_.pop_back();
    }
    return {};
  }

  tcp::endpoint endpoint() const { return acceptors_.front().local_endpoint(); }

  void Stop() { context_.stop(); }

  void StopWithParent(pid_t parent) { parent_ = parent; }

  void StopOnSignals() {
    signals_.emplace(context_, SIGINT, SIGTERM);
    signals_->async_wait([this](ListenError /*error*/, int /*signal*/) { Stop(); });
  }

  void Run(Databases& databases, const Routes& routes, unsigned threads,
           const std::function<void()>& on_ready) {
    while (loops_.size() < threads) loops_.emplace_back();
    const Router router(databases, routes);
    for (tcp::acceptor& acceptor : acceptors_) Accept(acceptor, router);
    Watch();

    std::vector<std::thread> running;
    running.reserve(threads);
    for (EventLoop& loop : loops_) running.emplace_back(&EventLoop::Run, &loop);
    on_ready();
    RunUntilStopped(context_);

    for (EventLoop& loop : loops_) loop.context().stop();
    for (std::thread& thread : running) thread.join();
    workers_.Join();
  }

 private:
  // Of a name's addresses, an IPv4 one is preferred: more clients try those.
  Result<asio::ip::address> Resolve(const std::string& host) {
    ListenError error;
    asio::ip::address address = asio::ip::make_address(host, error);
    if (!error) return address;
    for (const auto& entry : tcp::resolver(context_).resolve(host, "", error)) {
      address = entry.endpoint().address();
      if (address.is_v4()) break;
    }
    if (error) return errors::kUnknownHost(host, error.message());
    return address;
  }

  ListenError Bind(const tcp::endpoint& endpoint) {
    ListenError error;
    tcp::acceptor& acceptor = acceptors_.emplace_back(context_);
    acceptor.open(endpoint.protocol(), error);
    if (!error) acceptor.set_option(tcp::acceptor::reuse_address(true), error);
    if (!error && endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false), error);
    if (!error) acceptor.bind(endpoint, error);
    if (!error) acceptor.listen(tcp::acceptor::max_listen_connections, error);
    return error;
  }

  void Watch() {
    round_.expires_after(watchdog_.TimeToNextRound());
    round_.async_wait([this](ListenError /*error*/) {
      Watch();
      if (parent_ && getppid() != *parent_) Stop();
      watchdog_.MakeRound();
    });
  }

  // Each connection gets a copy of `router`.
  void Accept(tcp::acceptor& acceptor, const Router& router) {
    EventLoop& loop = loops_[accepted_++ % loops_.size()];
    acceptor.async_accept(loop.context(), [this, &acceptor, &loop, &router](ListenError error,
                                                                            Socket socket) {
      if (error) return AcceptLater(acceptor, router);
      Accept(acceptor, router);
      if (!clients_.HasRoom()) return TurnAway(std::move(socket));
      std::make_shared<Connection>(std::move(socket), loop, workers_, clients_, router)->Start();
    });
  }

  // The last few stay open, so that their clients can finish sending and then read the reply.
  void TurnAway(Socket socket) {
    clients_.NoteFull();
    const std::string reply =
        RefusalBytes(503, errors::kTooManyConnections(clients_.most_connections()));
    ListenError ignored;
    socket.write_some(asio::buffer(reply), ignored);
    socket.shutdown(Socket::shutdown_send, ignored);
    if (turned_away_.size() == kMostTurnedAway) turned_away_.pop_front();
    turned_away_.push_back(std::move(socket));
  }

  // Out of file descriptors, most likely. Trying again at once would spin.
  void AcceptLater(tcp::acceptor& acceptor, const Router& router) {
    clients_.NoteFull();
    turned_away_.clear();
    const auto pause = std::make_shared<asio::steady_timer>(context_, kPauseAfterFailedAccept);
    pause->async_wait(
        [this, pause, &acceptor, &router](ListenError /*error*/) { Accept(acceptor, router); });
  }

  Clients clients_;  // It outlives the connections, which go with their loops.
  std::deque<EventLoop> loops_;
  std::deque<Socket> turned_away_;
  // Accepting has a thread of its own. It holds a socket of one of the loops, so it goes first.
  asio::io_context context_{1};
  std::deque<tcp::acceptor> acceptors_;
  asio::steady_timer round_{context_};
  std::optional<asio::signal_set> signals_;
  std::optional<pid_t> parent_;
  Workers workers_;
  Watchdog watchdog_{loops_, workers_, clients_};
  size_t accepted_ = 0;
};

Result<HttpServer> HttpServer::Listen(const std::string& host, uint16_t port,
                                      const ServerLimits& limits) {
  auto listener = std::make_unique<Listener>(limits);
  STATOR_TRY(listener->Listen(host, port));
  return HttpServer(std::move(listener));
}

HttpServer::HttpServer(std::unique_ptr<Listener> listener) : listener_(std::move(listener)) {}
HttpServer::HttpServer(HttpServer&&) noexcept = default;
HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
  const tcp::endpoint endpoint = listener_->endpoint();
  const asio::ip::address address = endpoint.address();
  std::string host = address.is_v6() ? "[" + address.to_string() + "]" : address.to_string();
  if (address.is_unspecified()) host = "0.0.0.0";
  return "http://" + host + ":" + std::to_string(endpoint.port());
}

bool HttpServer::is_loopback() const { return listener_->endpoint().address().is_loopback(); }

void HttpServer::Stop() { listener_->Stop(); }
void HttpServer::StopWithParent() { listener_->StopWithParent(getppid()); }
void HttpServer::StopOnSignals() { listener_->StopOnSignals(); }

void HttpServer::Run(Databases& databases, const Routes& routes, unsigned threads,
                     const std::function<void()>& on_ready) {
  listener_->Run(databases, routes, threads, on_ready);
}

}  // namespace stator::app
