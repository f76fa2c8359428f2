#include "tools/server/connection.h"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <utility>

#include "engine/wire/session.h"
#include "tools/server/errors.h"
#include "tools/server/http.h"

namespace stator::app {
namespace {

using SocketError = boost::system::error_code;

constexpr size_t kMaxDiscardedBytes = 8 * kMaxBodyBytes;
// A request or reply of this size takes far longer than the trip to a worker.
constexpr size_t kLongMessageBytes = size_t{256} << 10;
// A thread gives back the buffers that a message of this size has stretched.
constexpr size_t kHugeMessageBytes = size_t{2} << 20;

// What the connections on one thread take turns with.
struct Desk {
  wire::Session session;
  ReplyFormatter formatter;
};

std::unique_ptr<Desk>& DeskOfThisThread() {
  thread_local std::unique_ptr<Desk> desk;
  if (desk == nullptr) desk = std::make_unique<Desk>();
  return desk;
}

}  // namespace

Clients::Seat::Seat(Clients& clients, int socket) : clients_(clients), socket_(socket) {
  AwaitClient();
  const std::lock_guard lock(clients_.mutex_);
  place_ = clients_.seats_.insert(clients_.seats_.end(), this);
}

Clients::Seat::~Seat() {
  Hold(0);
  const std::lock_guard lock(clients_.mutex_);
  clients_.seats_.erase(place_);
}

bool Clients::Seat::Hold(size_t bytes) {
  if (bytes <= kSmallMessageBytes) bytes = 0;
  if (bytes == held_bytes_) return true;
  // Unsigned arithmetic wraps, so this subtracts too.
  const size_t total = clients_.held_bytes_ += bytes - std::exchange(held_bytes_, bytes);
  if (bytes == 0 || total <= clients_.most_bytes()) return true;
  clients_.held_bytes_ -= std::exchange(held_bytes_, 0);
  clients_.NoteFull();
  return false;
}

Clients::Clients(const ServerLimits& limits)
    : limits_(limits), now_(std::chrono::steady_clock::now()) {
  // The rest are for the data folder, which a crowd must not keep from its checkpoints.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    limits_.connections = std::min<rlim_t>(limits_.connections, files.rlim_cur / 4 * 3);
  }
}

bool Clients::HasRoom() {
  const std::lock_guard lock(mutex_);
  return seats_.size() < limits_.connections;
}

void Clients::Sweep(Time now) {
  // A seat's time may be a sweep behind, so it is compared with the clock that it was read from.
  const Time last_sweep = now_.exchange(now);
  const auto patience = was_full_.exchange(false) ? limits_.patience_when_full : limits_.patience;
  const std::lock_guard lock(mutex_);
  for (const Seat* seat : seats_) {
    // That ends the read or write that the connection is waiting on, and so the connection.
    if (seat->waiting_since_.load() <= last_sweep - patience) shutdown(seat->socket_, SHUT_RDWR);
  }
}

std::string RefusalBytes(int status, const Error& error) {
  Desk& desk = *DeskOfThisThread();
  std::string bytes;
  desk.formatter.Format({}, {.status = status, .body = desk.session.Refuse(error).body}, bytes);
  return bytes;
}

Connection::Connection(Socket socket, EventLoop& loop, Workers& workers, Clients& clients,
                       Router router)
    : socket_(std::move(socket)),
      loop_(loop),
      workers_(workers),
      clients_(clients),
      seat_(clients, socket_.native_handle()),
      router_(std::move(router)) {}

void Connection::Start() {
  SocketError error;
  socket_.set_option(asio::ip::tcp::no_delay(true), error);
  socket_.non_blocking(true, error);
  if (!error) Later(&Connection::Read);
}

void Connection::Read() {
  const std::span<char> room = parser_.Room();
  socket_.async_read_some(asio::buffer(room.data(), room.size()),
                          [self = shared_from_this()](SocketError error, size_t bytes) {
                            if (error) return;
                            self->parser_.Received(bytes);
                            self->Parse();
                          });
}

void Connection::Parse() {
  const RequestParser::Progress progress = parser_.Parse();
  if (!seat_.Hold(parser_.request().body.size())) {
    return Refuse(503, errors::kTooMuchInTransit(clients_.most_bytes()));
  }
  switch (progress) {
    case RequestParser::Progress::kNeedsMore:
      return Read();
    case RequestParser::Progress::kNeedsContinue:
      output_ = "HTTP/1.1 100 Continue\r\n\r\n";
      return Send(&Connection::Read);
    case RequestParser::Progress::kComplete:
      return Dispatch();
    case RequestParser::Progress::kRefused:
      return Refuse(parser_.refusal_status(), parser_.refusal());
  }
}

// While one worker waits for an fsync, others log their writes, and the next fsync covers them all.
void Connection::Dispatch() {
  seat_.AwaitServer();
  const HttpRequest& request = parser_.request();
  // Nobody can tell that a Query will be long, but one long page is mostly followed by another.
  const bool looks_long = last_reply_was_long_ || request.body.size() > kLongMessageBytes ||
                          request.body_coding != Coding::kIdentity ||
                          request.target.ends_with(".Scan");
  if (looks_long || !loop_.IsOwnThread() || router_.MayWait(request)) {
    return workers_.Run([self = shared_from_this()] {
      self->Answer();
      self->Later(&Connection::SendAnswer);
    });
  }
  {
    const EventLoop::Turn turn(loop_);
    Answer();
  }
  SendAnswer();
}

void Connection::Answer() {
  std::unique_ptr<Desk>& desk = DeskOfThisThread();
  HttpRequest& request = parser_.request();
  const Status inflated = InflateBody(request);
  const HttpReply reply = inflated.ok()
                              ? router_.Answer(request, desk->session)
                              : HttpReply{400, desk->session.Refuse(inflated.error()).body};
  desk->formatter.Format(request, reply, output_);
  last_reply_was_long_ = reply.body.size() > kLongMessageBytes;
  if (request.body.size() + reply.body.size() > kHugeMessageBytes) desk.reset();
}

void Connection::SendAnswer() {
  const bool keep_alive = parser_.request().keep_alive;
  parser_.Next();
  seat_.AwaitClient();
  Send(keep_alive ? &Connection::Parse : &Connection::Close);
}

void Connection::Refuse(int status, const Error& error) {
  output_ = RefusalBytes(status, error);
  parser_.Next();
  Send(&Connection::Close);
}

// Nearly every reply fits in the socket's buffer, and is gone after one call.
//
// The next step waits its turn. That is fair to other connections, and on a busy server the
// client's next request has arrived by then, so no read is wasted on an empty socket.
void Connection::Send(Step next) {
  SocketError error;
  const size_t sent = socket_.write_some(asio::buffer(output_), error);
  if (sent == output_.size()) {
    if (output_.capacity() > kSmallMessageBytes) std::string().swap(output_);
    return Later(next);
  }
  if (error && error != asio::error::would_block) return;
  if (!seat_.Hold(output_.size())) return;
  asio::async_write(socket_, asio::buffer(output_) + sent,
                    [self = shared_from_this(), next](SocketError failure, size_t /*bytes*/) {
                      std::string().swap(self->output_);
                      if (!failure) self->Later(next);
                    });
}

// Closing with input unread would reset the connection, and the client might lose our reply.
void Connection::Close() {
  SocketError error;
  seat_.Hold(0);
  socket_.shutdown(Socket::shutdown_send, error);
  output_.resize(kMaxHeadBytes);
  Discard();
}

void Connection::Discard() {
  socket_.async_read_some(asio::buffer(output_),
                          [self = shared_from_this()](SocketError error, size_t bytes) {
                            self->discarded_bytes_ += bytes;
                            if (!error && self->discarded_bytes_ < kMaxDiscardedBytes) {
                              self->Discard();
                            }
                          });
}

void Connection::Later(Step step) {
  asio::post(loop_.context(), [self = shared_from_this(), step] { (*self.*step)(); });
}

}  // namespace stator::app
