#pragma once

// A model fuzzer can tell its story as it goes, so that whoever reads a failure sees the steps that
// led to it. A search keeps quiet. The course (docs/course/) listens, and tells its own the same
// way.

#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

#include "index/btree.h"

namespace stator::fuzz {

inline bool narrating = false;

// One line of the story. It is written at once, so a crash loses none and threads mix none.
void Tell(const auto&... parts) {
  if (!narrating) return;
  std::ostringstream line;
  (line << ... << parts) << '\n';
  std::cerr << line.str();
}

// Starts a part of the story that makes sense without what came before.
void NewScene(const auto&... title) { Tell("\f\n", title...); }

// Says which promise was broken, and crashes.
[[noreturn]] void Fail(const std::string& reason);

void Require(bool holds, const auto&... reason) {
  if (holds) return;
  std::ostringstream text;
  (text << ... << reason);
  Fail(text.str());
}

// With escapes for what cannot be printed. A long run of one byte is shortened to a{300}.
std::string Printable(std::string_view bytes);

// A line for each level, from the root down.
std::string Drawing(const BTree& tree);

// For a tree that the structure checker has refused: which node is at fault, and how.
std::string Diagnosis(const BTree& tree, int fanout);

}  // namespace stator::fuzz
