#include "core/entropy.h"

#include <sys/random.h>
#include <unistd.h>

#include "core/invariant.h"

namespace stator {

uint64_t Entropy() {
  uint64_t bits = 0;
  STATOR_INVARIANT(getentropy(&bits, sizeof bits) == 0);
  return bits;
}

}  // namespace stator
