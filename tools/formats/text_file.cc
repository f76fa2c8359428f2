#include "tools/formats/text_file.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "core/invariant.h"
#include "core/try.h"
#include "core/utf8.h"

// ICU's detector needs none of ICU's 30 MB of tables. These zeros stand in for them, as ICU's own
// "stubdata" does, so that a program can link the static archives without them.
extern "C" const char U_ICUDATA_ENTRY_POINT[64] = {};

namespace stator::app {
namespace {

constexpr size_t kBlockBytes = size_t{64} << 10;

Error LastSystemError() { return {ErrorCode::kValidation, std::generic_category().message(errno)}; }

class FileSource final : public ByteSource {
 public:
  explicit FileSource(std::FILE* file) : file_(file) {}
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override {
    if (file_ != stdin) std::fclose(file_);
  }

  Result<std::string_view> Next() override {
    const size_t size = std::fread(block_.data(), 1, block_.size(), file_);
    if (std::ferror(file_) != 0) return LastSystemError();
    return std::string_view(block_.data(), size);
  }

 private:
  std::FILE* file_;
  std::string block_ = std::string(kBlockBytes, '\0');
};

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : rest_(bytes) {}

  Result<std::string_view> Next() override {
    const std::string_view block = rest_.substr(0, kBlockBytes);
    rest_.remove_prefix(block.size());
    return block;
  }

 private:
  std::string_view rest_;
};

class GzipSource final : public ByteSource {
 public:
  GzipSource(std::string_view start, std::unique_ptr<ByteSource> rest) : rest_(std::move(rest)) {
    constexpr int kWithGzipHeader = 16;
    const int opened = inflateInit2(&zlib_, MAX_WBITS + kWithGzipHeader);
    STATOR_INVARIANT(opened == Z_OK);
    Feed(start);
  }
  GzipSource(const GzipSource&) = delete;
  GzipSource& operator=(const GzipSource&) = delete;
  ~GzipSource() override { inflateEnd(&zlib_); }

  Result<std::string_view> Next() override {
    zlib_.next_out = reinterpret_cast<Bytef*>(block_.data());
    zlib_.avail_out = block_.size();
    while (zlib_.avail_out > 0) {
      if (zlib_.avail_in == 0) {
        STATOR_ASSIGN(const std::string_view packed, rest_->Next());
        Feed(packed);
      }
      if (zlib_.avail_in == 0 && is_between_members_) break;
      STATOR_TRY(Inflate());
    }
    return std::string_view(block_.data(), block_.size() - zlib_.avail_out);
  }

 private:
  void Feed(std::string_view packed) {
    zlib_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    zlib_.avail_in = packed.size();
  }

  // Gzip files that are joined end to end make one gzip file.
  Status Inflate() {
    const int outcome = inflate(&zlib_, Z_NO_FLUSH);
    is_between_members_ = outcome == Z_STREAM_END;
    if (is_between_members_) inflateReset(&zlib_);
    if (outcome == Z_OK || is_between_members_) return {};
    return Error{ErrorCode::kValidation, outcome == Z_BUF_ERROR ? "the gzip data is cut short"
                                                                : "the gzip data is damaged"};
  }

  std::unique_ptr<ByteSource> rest_;
  z_stream zlib_{};
  bool is_between_members_ = false;
  std::string block_ = std::string(kBlockBytes, '\0');
};

using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)

constexpr char kWindows[] = "Windows-1252";

Error Undecodable(const std::string& why) { return {ErrorCode::kValidation, why}; }

bool IsHigh(char byte) { return (byte & 0x80) != 0; }

Status CheckIsText(std::string_view start) {
  constexpr std::pair<std::string_view, const char*> kBinaryKinds[] = {
      {"PK\3\4", "is a zip file or an Excel workbook. Unpack it, or save it as CSV"},
      {"\xD0\xCF\x11\xE0", "is an Excel workbook. Save it as CSV"},
      {"\x28\xB5\x2F\xFD", "is compressed with zstd, which is not supported. Unpack it first"},
      {"\xE0\x01\x00\xEA"sv, "is Amazon Ion, which is not supported"},
      {"PAR1\x15", "is Parquet, which is not supported"},
      {"SQLite format 3", "is an SQLite database, which is not supported"},
  };
  for (const auto& [mark, why] : kBinaryKinds) {
    if (start.starts_with(mark)) return Undecodable(why);
  }
  return {};
}

// Whether some run of bytes beyond ASCII is UTF-8. ICU rules UTF-8 out for a single stray byte,
// unless there are over ten good characters beside it.
bool HoldsUtf8(std::string_view bytes) {
  for (auto end = bytes.begin(); end != bytes.end();) {
    const auto start = std::find_if(end, bytes.end(), IsHigh);
    end = std::find_if_not(start, bytes.end(), IsHigh);
    if (start != end && IsUtf8({start, end})) return true;
  }
  return false;
}

// ICU's name for the encoding of `sample`. It knows Windows-1252 only by the words of a language,
// so it has no answer for rows of keys and numbers with an accent or two. Those are Windows-1252
// too.
std::string DetectedEncoding(std::string_view sample) {
  constexpr int kMerelyPossible = 10;
  // It takes a few Western words for any of these.
  constexpr std::string_view kLatin[] = {"ISO-8859-1",   "ISO-8859-2",   "ISO-8859-9",
                                         "windows-1250", "windows-1252", "windows-1254"};
  UErrorCode error = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&error));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int32_t>(sample.size()), &error);
  int32_t count = 0;
  const UCharsetMatch** best_first = ucsdet_detectAll(detector.getAlias(), &count, &error);
  for (int32_t at = 0; at < count; ++at) {
    std::string name = ucsdet_getName(best_first[at], &error);
    if (std::find(std::begin(kLatin), std::end(kLatin), name) != std::end(kLatin)) break;
    if (ucsdet_getConfidence(best_first[at], &error) > kMerelyPossible) return name;
  }
  return kWindows;
}

// As Excel for the Mac does, which still writes a line feed for a break within a cell.
bool EndsLinesWithReturns(std::string_view text) {
  const size_t first_break = text.find_first_of("\r\n");
  const size_t after = text.find_first_not_of('\r', first_break);
  if (after == std::string_view::npos || text[after] == '\n') return false;
  // Otherwise that return is itself within a cell.
  return text.find("\r\n") == std::string_view::npos;
}

}  // namespace

Error FileFault(std::string_view place, std::string_view what) {
  return {ErrorCode::kValidation, std::string(place) + ": " + std::string(what)};
}

std::string PlaceInText(const std::filesystem::path& path, std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return PlaceOfLine(path.string(), std::count(before.begin(), before.end(), '\n') + 1);
}

Status CheckUtf8(const std::filesystem::path& path, std::string_view text) {
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    if (IsUtf8(text.substr(start, end - start))) continue;
    return FileFault(PlaceInText(path, text, start), kNotUtf8);
  }
  return {};
}

Result<std::string> ReadTextFile(const std::filesystem::path& path) {
  TextStream stream(path.string(), FileBytes(path));
  const std::string_view text = stream.Rest();
  STATOR_TRY(stream.status());
  STATOR_TRY(CheckUtf8(path, text));
  return std::string(text);
}

Result<std::unique_ptr<ByteSource>> FileBytes(const std::filesystem::path& path) {
  std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rbe");
  if (file == nullptr) return LastSystemError();
  return std::unique_ptr<ByteSource>(std::make_unique<FileSource>(file));
}

std::unique_ptr<ByteSource> MemoryBytes(std::string_view bytes) {
  return std::make_unique<MemorySource>(bytes);
}

bool IsGzip(std::string_view start) { return start.starts_with("\x1F\x8B"); }

std::unique_ptr<ByteSource> GunzippedBytes(std::string_view start,
                                           std::unique_ptr<ByteSource> rest) {
  return std::make_unique<GzipSource>(start, std::move(rest));
}

TextDecoder::~TextDecoder() {
  if (converter_ != nullptr) iconv_close(converter_);
}

Status TextDecoder::Start(std::string_view first_bytes, const std::string& encoding) {
  STATOR_TRY(CheckIsText(first_bytes));
  UErrorCode error = U_ZERO_ERROR;
  const char* const marked = ucnv_detectUnicodeSignature(
      first_bytes.data(), static_cast<int32_t>(first_bytes.size()), nullptr, &error);
  is_guessing_ = marked == nullptr && encoding.empty();
  if (!is_guessing_) return ConvertFrom(marked != nullptr ? marked : encoding);
  // Text in UTF-16 may have no byte above ASCII, but has zeros from its first character on.
  return first_bytes.substr(0, 2).find('\0') == std::string_view::npos ? Status()
                                                                       : Guess(first_bytes);
}

Status TextDecoder::ConvertFrom(const std::string& encoding) {
  if (encoding == "UTF-8") return {};
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    return Undecodable("this system cannot convert from " + encoding + ". See `iconv --list`");
  }
  converter_ = opened;
  encoding_ = encoding;
  return {};
}

Status TextDecoder::Append(std::string_view bytes, std::string& text) {
  const bool is_end = bytes.empty();
  std::string joined;
  if (!held_.empty()) bytes = joined = held_.append(bytes);

  std::string_view ready = bytes;
  if (is_guessing_) {
    const auto last_ascii = std::find_if_not(bytes.rbegin(), bytes.rend(), IsHigh);
    if (!is_end && last_ascii != bytes.rend()) ready = {bytes.begin(), last_ascii.base()};
    if (HoldsUtf8(ready)) {
      if (guessed_windows_) return Undecodable("the text mixes UTF-8 with another encoding");
      is_guessing_ = false;
    } else if (!guessed_windows_ && !IsAscii(ready)) {
      STATOR_TRY(Guess(ready));
    }
  }
  STATOR_ASSIGN(const size_t used, Convert(ready, text));
  held_ = bytes.substr(used);
  if (is_end && !held_.empty()) return Undecodable("the file ends within a character");
  return {};
}

Status TextDecoder::Guess(std::string_view bytes) {
  const std::string encoding = DetectedEncoding(bytes);
  is_guessing_ = guessed_windows_ = encoding == kWindows;
  if (guessed_windows_ || encoding.starts_with("UTF-")) return ConvertFrom(encoding);
  return Undecodable(
      "the text is not UTF-8 or UTF-16, and its encoding cannot be told for sure. Save the file as "
      "UTF-8, or give `stator import` its --encoding, such as Windows-1252");
}

// Gives the number of bytes that it used.
Result<size_t> TextDecoder::Convert(std::string_view bytes, std::string& text) {
  if (converter_ == nullptr) {
    text += bytes;
    return bytes.size();
  }
  constexpr size_t kMostBytesPerCharacter = 4;
  size_t room = kMostBytesPerCharacter * bytes.size();
  text.resize(text.size() + room);
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data() + text.size() - room;
  size_t unread = bytes.size();
  if (unread > 0) iconv(converter_, &in, &unread, &out, &room);
  const bool is_cut_character = errno == EINVAL;
  text.resize(text.size() - room);
  if (unread == 0 || is_cut_character) return bytes.size() - unread;
  return Undecodable("the text is not " + encoding_ + ". Save the file as UTF-8");
}

TextStream::TextStream(std::string name, Result<std::unique_ptr<ByteSource>> bytes,
                       const std::string& encoding)
    : name_(std::move(name)) {
  if (const Status opened = Open(std::move(bytes), encoding); !opened.ok()) {
    status_ = FileFault(name_, opened.error().message);
    bytes_.reset();
  }
}

Status TextStream::Open(Result<std::unique_ptr<ByteSource>> bytes, const std::string& encoding) {
  STATOR_ASSIGN(bytes_, std::move(bytes));
  STATOR_ASSIGN(std::string_view block, bytes_->Next());
  is_gzip_ = IsGzip(block);
  if (is_gzip_) {
    bytes_ = GunzippedBytes(block, std::move(bytes_));
    STATOR_ASSIGN(block, bytes_->Next());
  }
  STATOR_TRY(decoder_.Start(block, encoding));
  STATOR_TRY(decoder_.Append(block, text_));

  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (window().starts_with(kByteOrderMark)) start_ += kByteOrderMark.size();
  if (EndsLinesWithReturns(text_)) line_end_ = '\r';
  return {};
}

Status TextStream::ReadBlock() {
  STATOR_ASSIGN(const std::string_view block, bytes_->Next());
  STATOR_TRY(decoder_.Append(block, text_));
  if (block.empty()) bytes_.reset();
  return {};
}

bool TextStream::Grow() {
  text_.erase(0, std::exchange(start_, 0));
  const size_t before = text_.size();
  while (bytes_ != nullptr && text_.size() <= 2 * before) {
    if (const Status read = ReadBlock(); !read.ok()) {
      status_ = FileFault(name_, read.error().message);
      bytes_.reset();
    }
  }
  return text_.size() > before;
}

std::string_view TextStream::Rest() {
  while (Grow()) {
  }
  return window();
}

void TextStream::Consume(size_t bytes) {
  const std::string_view gone = window().substr(0, bytes);
  for (size_t at = 0; (at = gone.find(line_end_, at)) != std::string_view::npos; ++at) ++line_;
  start_ += gone.size();
}

bool TextStream::SkipSpace() {
  do {
    for (; start_ < text_.size(); ++start_) {
      const char next = text_[start_];
      if (next != ' ' && next != '\n' && next != '\r' && next != '\t') return true;
      line_ += next == line_end_ ? 1 : 0;
    }
  } while (Grow());
  return false;
}

Error TextStream::Fault(std::string_view what) const {
  return FileFault(PlaceOfLine(name_, line_), what);
}

Error TextStream::Overlong() const {
  return Fault("this record is far longer than any item. Look for a quote or a bracket left open");
}

std::string PlaceOfLine(std::string_view file, int64_t line) {
  return std::string(file) + ", line " + std::to_string(line);
}

}  // namespace stator::app
