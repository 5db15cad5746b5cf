#include "EventWalker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>

#include <pixreco/DataFormats/RawData.h>

namespace pixreco::daq {

EventWalker::EventWalker(const std::filesystem::path& path) : file_(std::make_shared<const InputFile>(path)) {
  constexpr std::string_view mark = "RAW_";
  if (file_->size() < mark.size()) return;
  if (std::ranges::equal(file_->read<char>(0, mark.size(), "the mark"), mark)) readFileHeader();
}

std::optional<EventWalker::Event> EventWalker::next() {
  if (offset_ == file_->size()) {
    checkEnd();
    return std::nullopt;
  }
  const EventHeader header = file_->read<EventHeader>(offset_, 1, "an event's header")[0];
  if (header.version != 5 && header.version != 6) {
    const char* lead = offset_ == 0 ? "this is no DAQ file: it does not begin with RAW_, and " : "";
    file_->failAt(offset_, fmt::format("{}an event's header has version {}, not 5 or 6", lead, header.version));
  }
  if (header.payloadBytes > maxRawEventBytes) {
    file_->failAt(offset_, fmt::format("event {} claims {} bytes; the limit is {}", header.event, header.payloadBytes,
                                       maxRawEventBytes));
  }
  const std::uint64_t payloadOffset = offset_ + sizeof header;
  file_->require(payloadOffset, header.payloadBytes, fmt::format("event {}", header.event).c_str());
  offset_ = payloadOffset + header.payloadBytes;
  ++events_;
  return Event{header, payloadOffset};
}

void EventWalker::readFileHeader() {
  const FileHeaderStart start = file_->read<FileHeaderStart>(0, 1, "the file's header")[0];
  const std::string_view version(start.version, sizeof start.version);
  if (version == "0001") {
    readFileHeaderOfVersion<FileHeader1>(start.headerBytes);
  } else if (version == "0002") {
    readFileHeaderOfVersion<FileHeader2>(start.headerBytes);
  } else {
    file_->failAt(offsetof(FileHeaderStart, version), "the file's header has a version other than 0001 and 0002");
  }
}

template <class Header>
void EventWalker::readFileHeaderOfVersion(std::uint16_t claimedBytes) {
  if (claimedBytes < sizeof(Header)) {
    file_->failAt(offsetof(FileHeaderStart, headerBytes),
                  fmt::format("the file's header claims {} bytes, but has {}", claimedBytes, sizeof(Header)));
  }
  file_->require(0, claimedBytes, "the file's header");
  const Header header = file_->read<Header>(0, 1, "the file's header")[0];
  listedEvents_ = header.events;
  listedBytes_ = header.fileBytes;
  offset_ = claimedBytes;
}

/// A count of zero is not checked, since a writer that could not go back to its header has left zeros there.
void EventWalker::checkEnd() const {
  if (listedBytes_ != 0 && listedBytes_ != file_->size())
    file_->fail(fmt::format("the file has {} bytes, but its header says {}", file_->size(), listedBytes_));
  if (listedEvents_ != 0 && listedEvents_ != events_)
    file_->fail(fmt::format("the file has {} events, but its header says {}", events_, listedEvents_));
}

}  // namespace pixreco::daq
