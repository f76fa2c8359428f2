#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace stator {

// The blocks that one thread freed last: a stack for each size, linked through the blocks.
// They are still in the thread's cache, whereas the heap's next free block is anywhere.
class SpareBlocks {
 public:
  static constexpr size_t kLargest = 2048;

  // Blocks come in these sizes, so that one can stand in for another.
  static constexpr size_t RoundUp(size_t bytes) { return (bytes + kStep - 1) / kStep * kStep; }

  // Null if there is none.
  void* Take(size_t size) {
    if (size > kLargest || tops_[size / kStep] == nullptr) return nullptr;
    Block*& top = tops_[size / kStep];
    room_ += size;
    return std::exchange(top, top->next);
  }

  // False if there is no room.
  bool Keep(void* memory, size_t size) {
    if (size > kLargest || size > room_) return false;
    Block*& top = tops_[size / kStep];
    room_ -= size;
    top = new (memory) Block{top};
    return true;
  }

  void FreeAll(void (*free)(void*)) {
    for (size_t size = 0; size <= kLargest; size += kStep) {
      while (void* block = Take(size)) free(block);
    }
  }

  // Frees all that it holds, and will hold `room` bytes from now on.
  void Reset(size_t room, void (*free)(void*)) {
    FreeAll(free);
    room_ = room;
  }

 private:
  static constexpr size_t kStep = 16;

  struct Block {
    Block* next;
  };
  std::array<Block*, kLargest / kStep + 1> tops_{};
  size_t room_ = 0;
};

}  // namespace stator
