#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "engine/tooling/inspection.h"
#include "tools/lab/workload/workload.h"

namespace stator::app::lab {

// The standard distributions differ from one library to the next. With this, a seed means one run.
class Random {
 public:
  explicit Random(uint64_t seed) : counter_(Scramble(seed)) {}

  uint64_t Bits() { return Scramble(++counter_); }
  // From 0 up to, but not including, 1 or `end`.
  double Fraction() { return stator::Fraction(Bits()); }
  int64_t Below(int64_t end) { return static_cast<int64_t>(Fraction() * static_cast<double>(end)); }

 private:
  uint64_t counter_;
};

// Draws ranks from 1 to `keys`, rank k with a chance in proportion to k^-skew, without a table.
//
// The area under the curve x^-skew is easy to invert, and its strip from k - 1/2 to k + 1/2 is a
// little larger than k^-skew. So pick a point by area, and try again if it fell in that excess.
// This is Hörmann and Derflinger's rejection-inversion.
class Zipf {
 public:
  Zipf(int64_t keys, double skew)
      : keys_(static_cast<double>(keys)),
        skew_(skew),
        first_(Area(1.5) - 1),
        last_(Area(keys_ + 0.5)) {}

  int64_t Draw(Random& random) const {
    while (true) {
      const double area = first_ + random.Fraction() * (last_ - first_);
      const double rank = std::clamp(std::round(Inverse(area)), 1.0, keys_);
      if (area >= Area(rank + 0.5) - std::pow(rank, -skew_)) return static_cast<int64_t>(rank);
    }
  }

 private:
  // From 1 to x.
  double Area(double x) const {
    return skew_ == 1 ? std::log(x) : std::expm1((1 - skew_) * std::log(x)) / (1 - skew_);
  }
  double Inverse(double area) const {
    return std::exp(skew_ == 1 ? area : std::log1p(area * (1 - skew_)) / (1 - skew_));
  }

  double keys_;
  double skew_;
  double first_;
  double last_;
};

// When the next request comes after `time`, if many users send them independently (a Poisson
// process). If none comes before `end`, the result is `end` or later.
inline Seconds NextArrival(const Rate& rate, Seconds time, Seconds end, Random& random) {
  // The rate is taken as steady for this long.
  constexpr Seconds kStep(0.1);
  double requests_to_wait = -std::log(1 - random.Fraction());
  for (; time < end; time += kStep) {
    const double per_second = rate.At(time);
    if (requests_to_wait < per_second * kStep.count()) {
      return time + Seconds(requests_to_wait / per_second);
    }
    requests_to_wait -= per_second * kStep.count();
  }
  return time;
}

}  // namespace stator::app::lab
