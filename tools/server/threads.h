#pragma once

// The server's two kinds of thread.
//
// An I/O thread answers most requests itself: handing one to another thread would take longer than
// a GetItem does. A request that is known to wait or take long goes to a worker.
//
// But any request can turn out slow, as a read does that meets a write which is not yet durable.
// The watchdog notices such a request from outside, and a stand-in serves the thread's other
// connections until it is over:
//
//   I/O thread   | get | put | get . . . . . . . . . . . . . . . . . | put | get |
//   watchdog          ^          ^ busy     ^ still the same request
//   stand-in                                | get | put | get | put |
//
// A stand-in passes every request to a worker, so it is never held up itself.

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <list>
#include <mutex>

#include "core/prefetch.h"

namespace stator::app {

namespace asio = boost::asio;

// An Asio context that has as many threads as it has jobs, so that no job queues behind one that
// waits. Any fixed number, as asio::thread_pool has, could be used up by the clients of one
// database. A connection has one job at most, so the limit on connections bounds the threads.
class Workers {
 public:
  ~Workers() { Join(); }

  // Throws if there is no thread and none can be started.
  void Run(std::function<void()> job);
  // A thread that has little to do ends by itself, and gives up its buffers and its heap. This asks
  // the busy ones to end too, as each becomes spare.
  void RetireAll() { ++generation_; }
  // Finishes every job. Only those jobs may give more.
  void Join();

 private:
  void Work();
  bool TakeSpare();

  asio::io_context context_;
  asio::executor_work_guard<asio::io_context::executor_type> even_when_idle_{
      context_.get_executor()};
  std::atomic<int> spare_ = 0;  // Threads, less unfinished jobs.
  std::atomic<int> generation_ = 0;
  std::mutex mutex_;
  std::list<std::future<void>> threads_;
};

// One I/O thread.
class EventLoop {
 public:
  asio::io_context& context() { return context_; }

  // The I/O thread's life. It ends when the context is stopped.
  void Run();
  // False for a stand-in.
  bool IsOwnThread() const { return own_loop == this; }

  // The I/O thread holds one of these while it answers a request.
  class Turn {
   public:
    explicit Turn(EventLoop& loop) : loop_(loop) { loop_.Tick(); }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { loop_.Tick(); }

   private:
    EventLoop& loop_;
  };

  // For the watchdog. Sends a worker to stand in if the same turn was under way at the last look,
  // and returns whether the thread has had any work since then.
  bool Look(Workers& workers);

 private:
  void Tick() { ticks_.store(ticks() + 1, std::memory_order_relaxed); }
  uint64_t ticks() const { return ticks_.load(std::memory_order_relaxed); }
  void StandIn(uint64_t turn);

  static inline thread_local const EventLoop* own_loop = nullptr;

  asio::io_context context_{1};
  // Odd during a turn.
  alignas(kCacheLineBytes) std::atomic<uint64_t> ticks_ = 0;
  uint64_t ticks_at_last_look_ = 0;
  uint64_t last_relieved_turn_ = 0;
};

// Runs a context on this thread until it is stopped.
void RunUntilStopped(asio::io_context& context);

}  // namespace stator::app
