#pragma once

// The kinds of input of the `files` fuzzer. Each has a file here, which starts with its promises.

#include <string>
#include <string_view>

namespace stator::fuzz {

void FuzzKeyTemplate(std::string_view text, std::string_view key);
void FuzzLoad(std::string_view name_and_flags, std::string_view bytes);
void FuzzMapping(std::string_view bytes);
void FuzzS3Export(std::string_view summary, std::string_view list_of_files);
void FuzzText(std::string_view text);
void FuzzWorkload(const std::string& yaml);

}  // namespace stator::fuzz
