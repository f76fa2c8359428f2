#pragma once

namespace stator {

// A lookup in a large table spends about a quarter of its time translating addresses, and pages of
// 2 MiB save most of that. Many Linux systems give them only to memory that asks.
//
// mimalloc fills a segment of 32 MiB from its start. Once `block` shows that a segment has grown
// past its first 2 MiB, this asks for the segment. Each thread has a segment of its own, and would
// leave a huge page or two half empty, so nothing is asked until the data outweighs that. A small
// database thus stays small.
void AskForHugePagesAround(const void* block);

}  // namespace stator
