#pragma once

// The bytes of a log segment and of a checkpoint. Both are a header and then frames:
//
//   header  | "STATORDB" | version | kind | log id | checksum |
//                 8           4        4       8         8
//
//   frame   | header checksum | payload checksum | length | type | lsn | synced | payload |
//                    4                 4             4       4      8       8
//
// Numbers are little-endian. docs/storage-format.md has the checksums and the rest of the format.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "stator/error.h"

namespace stator::wal {

// A log sequence number. Records are numbered from 1, with no gaps.
using Lsn = uint64_t;

// A random number that all the files of one database share. It goes into the checksum of every
// frame header, so nothing that a user stores, not even a copy of some log, can pass for a frame.
using LogId = uint64_t;

inline constexpr uint32_t kFormatVersion = 1;
inline constexpr size_t kFileHeaderBytes = 32;
inline constexpr size_t kFrameHeaderBytes = 32;
inline constexpr size_t kMaxRecordBytes = size_t{1} << 30;

enum class FileKind : uint32_t { kSegment = 1, kCheckpoint = 2 };

std::string EncodeFileHeader(FileKind kind, LogId id);
// `bytes` is the start of the file at `path`.
Result<LogId> DecodeFileHeader(std::string_view bytes, FileKind kind, const std::string& path);

enum class FrameType : uint32_t {
  kRecord = 1,
  // The log ends here for now. It tells of the last sync, and the next record overwrites it.
  kMark = 2,
  // The file is complete. After a sealed segment there must be another.
  kSeal = 3,
};

struct FrameHeader {
  uint32_t header_checksum = 0;
  uint32_t payload_checksum = 0;
  uint32_t length = 0;
  FrameType type = FrameType::kRecord;
  // This record's number. In a mark or a seal, the number that the next record gets.
  Lsn lsn = 0;
  // Records up to this one were on the disk before this frame was written.
  Lsn synced = 0;
};

uint32_t PayloadChecksum(std::string_view payload);

// A frame is made in two steps, because `synced` is known only just before it is written.
// AppendFrame leaves out `synced` and the header checksum, and StampFrames fills them in.
void AppendFrame(std::string& frames, FrameType type, Lsn lsn, std::string_view payload = {});
void StampFrames(std::string& frames, Lsn synced, LogId id);

// The header at the start of `bytes`, if there is one and its checksum is right.
std::optional<FrameHeader> DecodeFrameHeader(std::string_view bytes, LogId id);

}  // namespace stator::wal
