#pragma once

// Each fuzzer takes any bytes, and crashes if the engine breaks a promise on them. Its file starts
// with those promises. To add one, list it in main.cc and give it a folder in corpus/.

#include <string_view>

namespace stator::fuzz {

void FuzzBTree(std::string_view input);
void FuzzDatabase(std::string_view input);
void FuzzExpression(std::string_view input);
void FuzzFiles(std::string_view input);
void FuzzHttp(std::string_view input);
void FuzzKey(std::string_view input);
void FuzzNumber(std::string_view input);
void FuzzPartiql(std::string_view input);
void FuzzStorage(std::string_view input);
void FuzzWire(std::string_view input);

}  // namespace stator::fuzz
