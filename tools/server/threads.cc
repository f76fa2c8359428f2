#include "tools/server/threads.h"

#include <boost/asio/post.hpp>

#include <chrono>
#include <exception>
#include <iostream>
#include <system_error>
#include <utility>

#include "core/allocator.h"

namespace stator::app {
namespace {

// A spare worker ends after a term in which it has had fewer jobs than these.
constexpr std::chrono::seconds kWorkerTerm{1};
constexpr size_t kFewJobs = 8;

// An exception, such as from running out of memory, costs the connection that `work` was serving,
// and not the server.
void RunGuarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& exception) {
    std::cerr << "stator: dropped a connection: " << exception.what() << '\n';
  }
}

}  // namespace

void Workers::Run(std::function<void()> job) {
  if (!TakeSpare()) {
    const std::lock_guard lock(mutex_);
    threads_.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    try {
      threads_.push_back(std::async(std::launch::async, &Workers::Work, this));
    } catch (const std::system_error&) {
      if (threads_.empty()) throw;
      --spare_;  // The job waits for one of the threads that there are.
    }
  }
  asio::post(context_, [this, job = std::move(job)] {
    RunGuarded(job);
    ++spare_;
  });
}

bool Workers::TakeSpare() {
  int spare = spare_;
  while (spare > 0 && !spare_.compare_exchange_weak(spare, spare - 1)) {
  }
  return spare > 0;
}

void Workers::Work() {
  const int generation = generation_;
  while (!context_.stopped()) {
    const bool is_wanted = context_.run_for(kWorkerTerm) >= kFewJobs && generation == generation_;
    if (!is_wanted && TakeSpare()) return ReturnFreeMemory();
  }
}

// Without the guard, the context stops when its last job is done.
void Workers::Join() {
  even_when_idle_.reset();
  context_.run();
  const std::lock_guard lock(mutex_);
  threads_.clear();
}

void EventLoop::Run() {
  own_loop = this;
  RunUntilStopped(context_);
}

bool EventLoop::Look(Workers& workers) {
  const uint64_t now = ticks();
  if (std::exchange(ticks_at_last_look_, now) != now) return true;
  if (now % 2 == 0) return false;
  if (std::exchange(last_relieved_turn_, now) != now) workers.Run([this, now] { StandIn(now); });
  return true;
}

void EventLoop::StandIn(uint64_t turn) {
  while (ticks() == turn && !context_.stopped()) {
    RunGuarded([this] { context_.run_one_for(std::chrono::milliseconds(1)); });
  }
  // The context expects one thread, and so would not wake the I/O thread for what is left here.
  asio::post(context_, [] {});
}

void RunUntilStopped(asio::io_context& context) {
  const auto even_when_idle = asio::make_work_guard(context);
  while (!context.stopped()) RunGuarded([&] { context.run(); });
}

}  // namespace stator::app
