// The stages of docs/course/4-log.md.

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "core/hash.h"
#include "tests/course/stages.h"
#include "tests/wal/logged_list.h"
#include "tests/wal/simulated_folder.h"
#include "wal/folder_layout.h"

namespace stator::course {
namespace logs {
namespace {

using wal::FrameType;
using wal::Lsn;
using wal::SimulatedFolder;
using Step = SimulatedFolder::Step;

constexpr wal::LogId kId = 0x1122'3344'5566'7788;

std::string LittleEndian(uint64_t number, size_t bytes) {
  return {reinterpret_cast<const char*>(&number), bytes};
}

// A frame as docs/storage-format.md has it, made with none of the student's code.
std::string Frame(FrameType type, Lsn lsn, Lsn synced, const std::string& payload = "") {
  const std::string rest = LittleEndian(Xxh3(payload), 4) + LittleEndian(payload.size(), 4) +
                           LittleEndian(static_cast<uint32_t>(type), 4) + LittleEndian(lsn, 8) +
                           LittleEndian(synced, 8);
  return LittleEndian(Xxh3(LittleEndian(kId, 4) + rest), 4) + rest + payload;
}

// Its payload is "r1" for record 1, so it takes 34 bytes.
std::string Record(Lsn lsn, Lsn synced) {
  return Frame(FrameType::kRecord, lsn, synced, absl::StrCat("r", lsn));
}
std::string Mark(Lsn last) { return Frame(FrameType::kMark, last + 1, last); }
std::string Spoiled(std::string frame, size_t at) { return frame.replace(at, 1, 1, ~frame[at]); }
std::string FirstSegment() { return wal::FileName(wal::FileKind::kSegment, 1); }

// Such as: | 32: record 1, synced 0 | 66: 20 bytes of no frame |
std::string Drawing(std::string_view file, size_t start) {
  std::string text = "|";
  for (size_t at = start; file.find_first_not_of('\0', at) != std::string_view::npos;) {
    absl::StrAppend(&text, " ", at, ": ");
    if (const auto header = wal::DecodeFrameHeader(file.substr(at), kId)) {
      const std::string_view payload = file.substr(at + wal::kFrameHeaderBytes, header->length);
      const auto type = static_cast<size_t>(header->type);
      absl::StrAppend(
          &text, std::array{"record", "mark", "seal", "unknown"}[std::min<size_t>(type, 4) - 1],
          " ", header->lsn, ", synced ", header->synced,
          wal::PayloadChecksum(payload) == header->payload_checksum ? "" : ", SPOILED");
      at += wal::kFrameHeaderBytes + payload.size();
    } else {
      const size_t from = at;
      while (++at < file.size() && !wal::DecodeFrameHeader(file.substr(at), kId)) {
      }
      absl::StrAppend(&text, at - from, " bytes of no frame");
    }
    text += " |";
  }
  return text;
}

void TellFiles(SimulatedFolder& folder) {
  for (const auto& [name, bytes] : folder.Contents()) {
    const size_t start = name == wal::kEndFileName ? 0 : wal::kFileHeaderBytes;
    Tell("  ", name, "  ", Drawing(bytes, start));
  }
}

void Frames() {
  NewScene("AppendFrame adds record 7, \"hello\", and a mark. StampFrames says: synced 6.");
  std::string frames;
  wal::AppendFrame(frames, FrameType::kRecord, 7, "hello");
  wal::AppendFrame(frames, FrameType::kMark, 8);
  wal::StampFrames(frames, 6, kId);
  const std::string record = Frame(FrameType::kRecord, 7, 6, "hello");
  const std::string right = record + Frame(FrameType::kMark, 8, 6);
  const auto differs = std::ranges::mismatch(frames, right).in2 - right.begin();
  Require(frames == right, "the bytes differ from offset ", differs, " on. wal/frame.h has the map",
          "\n  yours: ", absl::BytesToHexString(frames),
          "\n  right: ", absl::BytesToHexString(right));

  NewScene("DecodeFrameHeader is given that record");
  const auto header = wal::DecodeFrameHeader(right, kId);
  Require(header && header->lsn == 7 && header->synced == 6 && header->length == 5,
          "it must give the header, with lsn 7, synced 6 and length 5");
  Require(!wal::DecodeFrameHeader(record, kId + 1), "it must give nothing under another log's id");
  for (size_t at = 0; at < wal::kFrameHeaderBytes; ++at) {
    Require(!wal::DecodeFrameHeader(std::string_view(record).substr(0, at), kId),
            "it must give nothing for only the first ", at, " bytes");
    Require(!wal::DecodeFrameHeader(Spoiled(record, at), kId), "it must give nothing once byte ",
            at, " has been changed");
  }
  for (const int type : {0, 4, 255, 256}) {
    const bool is_frame = type > 0 && type < 256;
    Require(wal::DecodeFrameHeader(Frame(FrameType(type), 1, 0), kId).has_value() == is_frame,
            "with a right checksum, a type of ", type, is_frame ? " is" : " is not", " a frame");
  }
}

// A new log, whose every call to the disk is told and counted.
struct Writer {
  explicit Writer(const std::string& title, bool sync_before_reply = true) {
    NewScene(title);
    log =
        wal::Log::Open(folder, {}, {.sync_before_reply = sync_before_reply, .new_id = kId}).value();
    folder.before_step = [this](Step step) {
      Tell("  disk: ", SimulatedFolder::NameOf(step), " (acknowledged: ", log->acknowledged(), ")");
      ++calls;
      if (step != Step::kSync) return true;
      ++syncs;
      return during_sync();
    };
  }

  void Append(Lsn expected) {
    Tell("Append r", expected);
    const Lsn lsn = log->Append(absl::StrCat("r", expected)).value();
    Require(lsn == expected && log->appended() == expected, "the record is number ", expected,
            ", but Append gave ", lsn, " and appended() is ", log->appended());
  }

  Status Await(Lsn lsn) {
    Tell("Await ", lsn);
    Status status = log->Await(lsn);
    Tell("  Await ", lsn, " returns: ", status.ok() ? "ok" : status.error().message);
    Require(status.ok() == (log->acknowledged() >= lsn), "but acknowledged() is ",
            log->acknowledged());
    return status;
  }

  void ExpectFrames(const std::string& frames) {
    const std::string found = Drawing(folder.Contents()[FirstSegment()], wal::kFileHeaderBytes);
    const std::string right =
        Drawing(std::string(wal::kFileHeaderBytes, '-') + frames, wal::kFileHeaderBytes);
    Require(found == right, "the segment holds the wrong frames\n  yours: ", found,
            "\n  right: ", right);
    Require(log->segment_bytes() == wal::kFileHeaderBytes + 34 * log->acknowledged(),
            "segment_bytes() must say where the records end, and it is ", log->segment_bytes());
  }

  SimulatedFolder folder{1};
  std::unique_ptr<wal::Log> log;
  std::atomic<int> calls = 0;
  std::atomic<int> syncs = 0;
  std::function<bool()> during_sync = [] { return true; };
};

void Appends() {
  Writer writer("One thread writes, and each reply waits for a sync");
  writer.Append(1);
  writer.Append(2);
  Require(writer.calls == 0, "Append runs under a latch, so it must not touch the disk");
  writer.during_sync = [&] {
    Require(writer.log->acknowledged() < writer.log->appended(), "acknowledged before the sync");
    const std::string file = writer.folder.Contents()[FirstSegment()];
    Require(file.find(absl::StrCat("r", writer.log->appended())) != std::string::npos,
            "the sync came before the records were written");
    Require(file.find(Mark(writer.log->appended())) == std::string::npos,
            "the mark was written before the sync that it tells of");
    return true;
  };
  writer.Await(1).ThrowIfError();
  writer.Await(2).ThrowIfError();
  Require(writer.syncs == 1, "one sync must cover both records, and there were ", writer.syncs);
  writer.ExpectFrames(Record(1, 0) + Record(2, 0) + Mark(2));
  Require(writer.folder.Contents()[wal::kEndFileName] == Mark(2), "log.end must have the mark too");
  writer.Append(3);
  writer.Await(3).ThrowIfError();
  writer.ExpectFrames(Record(1, 0) + Record(2, 0) + Record(3, 2) + Mark(3));

  Writer hasty("Without sync_before_reply, a reply waits only for the write", false);
  for (const Lsn lsn : {1, 2}) {
    hasty.Append(lsn);
    hasty.Await(lsn).ThrowIfError();
  }
  Require(hasty.syncs == 0, "there must be no sync");
  hasty.ExpectFrames(Record(1, 0) + Record(2, 0));
}

void ShareASync() {
  Writer writer("Three more threads arrive while the first one's sync is under way");
  std::vector<std::future<void>> others;
  writer.during_sync = [&] {
    for (Lsn lsn = 2; writer.syncs == 1 && lsn <= 4; ++lsn) {
      std::promise<void> appended;
      const std::future<void> has_appended = appended.get_future();
      others.push_back(
          std::async(std::launch::async, [&writer, lsn, appended = std::move(appended)]() mutable {
            writer.Append(lsn);
            appended.set_value();
            writer.Await(lsn).ThrowIfError();
          }));
      Require(has_appended.wait_for(std::chrono::seconds(5)) == std::future_status::ready,
              "Append is waiting for the disk. The leader must not hold mutex_ while it writes");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return true;
  };
  writer.Append(1);
  writer.Await(1).ThrowIfError();
  for (std::future<void>& other : others) other.get();
  Require(writer.syncs == 2, "the three must share the second sync. There were ", writer.syncs);
  writer.ExpectFrames(Record(1, 0) + Record(2, 1) + Record(3, 1) + Record(4, 1) + Mark(4));
}

void Groups() {
  ShareASync();

  Writer failing("A sync fails once");
  failing.during_sync = [&] { return failing.syncs > 1; };
  failing.Append(1);
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Status status = failing.Await(1);
    Require(!status.ok() && status.error().message.find("unknown") != std::string::npos,
            "every Await of that record must fail with kOutcomeUnknown");
  }
  Require(!failing.log->Append("r2").ok(), "from then on, Append must fail");

  Writer orphan("Someone deletes the segment");
  orphan.folder.Remove(FirstSegment()).ThrowIfError();
  orphan.Append(1);
  Require(!orphan.Await(1).ok(), "no restart would find that record, so Await must fail");
}

struct Reading {
  std::string title;
  std::string frames;
  // The payloads that are visited, or else words of the error.
  std::string expected;
  std::string end_file{};
  Lsn limit = 0;
};

// Recovers a folder with one segment.
wal::Recovered Read(const Reading& reading) {
  SimulatedFolder folder(1);
  folder.Plant(FirstSegment(), EncodeFileHeader(wal::FileKind::kSegment, kId) + reading.frames);
  if (!reading.end_file.empty()) folder.Plant(wal::kEndFileName, reading.end_file);
  NewScene(reading.title);
  TellFiles(folder);
  std::vector<std::string> payloads;
  const auto visit = [&](const wal::StoredRecord& record) {
    Tell("Visit ", Printable(record.payload), " at offset ", record.offset);
    Require(record.offset == 32 + 34 * payloads.size(), "that is not where its frame starts");
    payloads.emplace_back(record.payload);
    return record.payload == "no" ? Error{.message = "its visitor refuses it"} : Status();
  };
  const Result<wal::Recovered> recovered = reading.limit > 0
                                               ? wal::RecoverPrefix(folder, reading.limit, visit)
                                               : wal::Recover(folder, visit);
  if (!reading.expected.starts_with("r1")) {
    Tell("Recover gives: ", recovered.ok() ? "ok" : recovered.error().message);
    Require(
        !recovered.ok() && recovered.error().message.find(reading.expected) != std::string::npos,
        "it must fail, with an error that says \"", reading.expected, "\"");
    return {};
  }
  Require(recovered.ok(),
          "it must succeed, and says: ", recovered.ok() ? "" : recovered.error().message);
  Require(absl::StrJoin(payloads, " ") == reading.expected, "it must visit just ",
          reading.expected);
  Require(recovered->last_lsn == payloads.size(), "last_lsn is ", recovered->last_lsn);
  Require(recovered->segments.at(0).end == 32 + 34 * payloads.size(), "the segment's end is ",
          recovered->segments[0].end, ", which is not where its last intact record ends");
  return *recovered;
}

void ReplayAfterCheckpoint() {
  NewScene("Records r1 to r5, with a new segment after r1 and a checkpoint after r3");
  SimulatedFolder folder(1);
  wal::LoggedList list = wal::LoggedList::Open(folder, {.new_id = kId}).value();
  for (Lsn lsn = 1; lsn <= 5; ++lsn) {
    list.Add(absl::StrCat("r", lsn)).ThrowIfError();
    if (lsn == 1) list.log->StartSegment().ThrowIfError();
    if (lsn == 3) list.WriteCheckpoint().ThrowIfError();
    const std::unique_ptr<SimulatedFolder> killed = folder.AfterKill();
    Tell("Recover after r", lsn, ":");
    TellFiles(*killed);
    const std::vector<std::string> found = wal::LoggedList::Open(*killed)->strings;
    Require(found == list.strings, "it must visit each record once, and visits ",
            absl::StrJoin(found, " "));
  }
}

void Replays() {
  const std::string two = Record(1, 0) + Record(2, 1);
  Read({"Two records and a mark", two + Mark(2), "r1 r2"});
  for (size_t at = 0; at < 34; ++at) {
    Read({"A record is cut short", two + Record(3, 2).substr(0, at), "r1 r2"});
    Read({"A record has a wrong byte", two + Spoiled(Record(3, 2), at), "r1 r2"});
  }
  Read({"A record is out of turn", two + Record(4, 2), "is damaged"});
  Read({"A frame is of no known type", two + Frame(FrameType(9), 3, 2), "is intact, but"});
  Read({"The visitor refuses", two + Frame(FrameType::kRecord, 3, 2, "no"), "visitor refuses"});
  Read({"A seal promises another segment", two + Frame(FrameType::kSeal, 3, 2), "3.wal"});
  Read({.title = "RecoverPrefix, up to record 1", .frames = two, .expected = "r1", .limit = 1});
  for (const Lsn synced : {1, 2, 3}) {
    const std::string frames = synced == 3 ? two + Record(3, 1) + Mark(3) : two + Record(3, synced);
    const uint64_t end =
        Read({"How far was it synced?", frames, "r1 r2 r3"}).segments[0].synced_end;
    Require(end == 32 + 34 * synced, "synced_end must be where record ", synced, " ends, not ",
            end);
  }
  ReplayAfterCheckpoint();
}

void ExpectTail(const std::string& title, const std::string& tail, uint64_t torn_bytes) {
  const uint64_t found = Read({title, Record(1, 0) + tail, "r1", Mark(1)}).torn_bytes;
  Require(found == torn_bytes, "torn_bytes must be ", torn_bytes, ", not ", found);
}

void Tails() {
  const std::string bad = Spoiled(Record(2, 1), 33);
  ExpectTail("A clean end", Mark(1), 0);
  ExpectTail("Zeros follow, which were laid down for later records", std::string(99, '\0'), 0);
  ExpectTail("The last write was torn", bad, 34);
  ExpectTail("Record 3 reached the disk, and 2 of the same group did not", bad + Record(3, 1), 68);
  const std::string one = Record(1, 0);
  Read({"Record 3 shows that 2 was once whole", one + bad + Record(3, 2), "had been synced, and"});
  Read({"The mark shows that 2 was once whole", one + bad + Mark(2), "had been synced, and"});
  Read({"log.end shows that the log was longer", one, "it ends after record 1", Mark(2)});
  Read({"log.end is behind, as after a power cut", one + Record(2, 1), "r1 r2", Mark(1)});
}

// Recovery must give a prefix of `written`, with at least the first `promised` of them.
void ExpectSurvival(SimulatedFolder& wreck, Step step, const std::vector<std::string>& written,
                    size_t promised) {
  std::vector<std::string> found;
  const Result<wal::Recovered> recovered = wal::Recover(wreck, [&](const wal::StoredRecord& each) {
    found.emplace_back(each.payload);
    return Status();
  });
  const bool is_prefix = std::ranges::mismatch(found, written).in1 == found.end();
  if (recovered.ok() && is_prefix && found.size() >= promised) return;
  Tell("THE POWER FAILS as the disk is about to ", SimulatedFolder::NameOf(step), ". It leaves:");
  TellFiles(wreck);
  if (!recovered.ok()) fuzz::Fail("a crash is not damage, and yet: " + recovered.error().message);
  fuzz::Fail(absl::StrCat("recovery finds [", absl::StrJoin(found, " "), "] of [",
                          absl::StrJoin(written, " "), "], whose first ", promised,
                          " had been acknowledged"));
}

// Cuts the power before each call to the disk. Gives one of those wrecks, for the next life.
std::unique_ptr<SimulatedFolder> LiveOnce(SimulatedFolder& folder, wal::Dice& dice) {
  TellFiles(folder);
  wal::LoggedList list = wal::LoggedList::Open(folder, {.new_id = kId}).value();
  size_t promised = list.strings.size();
  std::unique_ptr<SimulatedFolder> heir;
  int calls = 0;
  folder.before_step = [&](Step step) {
    for (int i = 0; i < 3; ++i)
      ExpectSurvival(*folder.AfterPowerCut(), step, list.strings, promised);
    if (dice.OneIn(++calls)) heir = dice.OneIn(2) ? folder.AfterKill() : folder.AfterPowerCut();
    Tell("  disk: ", SimulatedFolder::NameOf(step));
    return true;
  };
  for (int round = 0; round < 4; ++round) {
    for (uint64_t group = 1 + dice.Below(3); group > 0; --group) {
      list.strings.push_back(absl::StrCat("r", list.strings.size() + 1, "-", dice.Below(100)));
      Tell("Append ", list.strings.back());
      list.log->Append(list.strings.back()).value();
    }
    Tell("Await ", list.strings.size());
    list.log->Await(list.strings.size()).ThrowIfError();
    promised = list.strings.size();
    if (!dice.OneIn(4)) continue;
    Tell("Start a segment, and write a checkpoint");
    list.log->StartSegment().ThrowIfError();
    list.WriteCheckpoint().ThrowIfError();
  }
  folder.before_step = nullptr;
  return heir;
}

void Crashes() {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    wal::Dice dice(seed);
    auto folder = std::make_unique<SimulatedFolder>(seed);
    for (int life = 1; life <= 3; ++life) {
      NewScene("Seed ", seed, ", life ", life, life > 1 ? ", which starts from a crash:" : "");
      folder = LiveOnce(*folder, dice);
    }
  }
}

}  // namespace
}  // namespace logs

Stages LogStages() {
  return {{"frames", logs::Frames},     {"append", logs::Appends}, {"group", logs::Groups},
          {"replay", logs::Replays},    {"tail", logs::Tails},     {"crashes", logs::Crashes},
          {"fuzzer", RunDatabaseFuzzer}};
}

}  // namespace stator::course
