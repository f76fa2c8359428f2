#pragma once

#include <chrono>

namespace stator {

// Nanoseconds with every standard library. libc++'s own time_point counts microseconds.
using Timestamp = std::chrono::sys_time<std::chrono::nanoseconds>;

// Where a database gets the time. Now() is called from many threads, and must not call back
// into the database.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Timestamp Now() const = 0;

  // Lets `time` pass in real time, with no latch held. An injected latency and every other pause
  // of the engine's come here. A host that can be interrupted returns false when it has been, and
  // a call that was waiting to start then fails without running.
  virtual bool Sleep(std::chrono::nanoseconds time) const;
};

}  // namespace stator
