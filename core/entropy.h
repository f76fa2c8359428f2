#pragma once

#include <cstdint>

namespace stator {

// 64 bits that differ in every call and every process. Unlike libc++'s std::random_device, it needs
// no /dev/urandom and no spare file descriptor.
uint64_t Entropy();

}  // namespace stator
