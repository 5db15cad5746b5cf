#include <fmt/format.h>

#include <bitset>
#include <cstring>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/framework/Source.h>
#include <pixreco/io/InputFile.h>

#include "DaqLayout.h"

namespace pixreco::daq {
namespace {

/// Goes from one event's header to the next, and reads nothing between them.
class EventWalker {
 public:
  explicit EventWalker(const std::filesystem::path& path) : file(path) {
    if (file.size() >= 4 && std::string_view(file.read<char>(0, 4, "").data(), 4) == "RAW_") readFileHeader();
  }

  /// Nothing at the end. The payload ends at offset().
  std::optional<EventHeader> next() {
    if (offset_ == file.size()) {
      checkEnd();
      return std::nullopt;
    }
    const EventHeader header = file.read<EventHeader>(offset_, 1, "an event's header")[0];
    if (header.version != 5 && header.version != 6) {
      file.failAt(offset_, fmt::format("{}an event's header has version {}, not 5 or 6",
                                       offset_ == 0 ? "this is no DAQ file: it does not begin with RAW_, and " : "",
                                       header.version));
    }
    if (header.payloadBytes > maxRawEventBytes) {
      file.failAt(offset_, fmt::format("event {} claims {} bytes; the limit is {}", header.event, header.payloadBytes,
                                       maxRawEventBytes));
    }
    file.require(offset_ + sizeof header, header.payloadBytes, fmt::format("event {}", header.event).c_str());
    offset_ += sizeof header + header.payloadBytes;
    ++events_;
    return header;
  }

  std::uint64_t offset() const { return offset_; }

  const InputFile file;

 private:
  void readFileHeader() {
    const FileHeaderStart start = file.read<FileHeaderStart>(0, 1, "the file's header")[0];
    const auto take = [&]<class Header>(Header) {
      if (start.headerBytes < sizeof(Header))
        file.failAt(8, fmt::format("the file's header claims {} bytes, but has {}", start.headerBytes, sizeof(Header)));
      file.require(0, start.headerBytes, "the file's header");
      const Header header = file.read<Header>(0, 1, "the file's header")[0];
      listedEvents_ = header.events;
      listedBytes_ = header.fileBytes;
      offset_ = start.headerBytes;
    };
    const std::string_view version(start.version, sizeof start.version);
    if (version == "0001") return take(FileHeader1{});
    if (version == "0002") return take(FileHeader2{});
    file.failAt(4, "the file's header has a version other than 0001 and 0002");
  }

  /// A writer that could not go back to its header has left zeros there.
  void checkEnd() const {
    if (listedBytes_ != 0 && listedBytes_ != file.size())
      file.fail(fmt::format("the file has {} bytes, but its header says {}", file.size(), listedBytes_));
    if (listedEvents_ != 0 && listedEvents_ != events_)
      file.fail(fmt::format("the file has {} events, but its header says {}", events_, listedEvents_));
  }

  std::uint64_t offset_ = 0, events_ = 0, listedEvents_ = 0, listedBytes_ = 0;
};

class DaqFile : public Source {
 public:
  Output<FedFragments> fragments{this, "fragments", "Where each FED's fragment is"};
  Output<FedBytes> bytes{this, "bytes", "The event's payload"};
  Parameter<std::vector<std::string>> file{this, "file", {"*.raw"}, "Files or patterns, in the data folder"};

  void beginJob(const JobInfo& job) override { files_.emplace(job.inputPaths(*file)); }

  std::optional<SourceEvent> next() override {
    std::optional<EventHeader> header;
    while (!walker_ || !(header = walker_->next())) {
      const auto path = files_->next();
      if (!path) return std::nullopt;
      walker_ = std::make_shared<EventWalker>(*path);
    }
    return SourceEvent{{header->run, header->luminosityBlock, header->event},
                       header->payloadBytes,
                       std::make_shared<Payload>(
                           Payload{{walker_, &walker_->file}, walker_->offset() - header->payloadBytes, *header})};
  }

  std::optional<double> progress() const override { return files_->progress(walker_ ? walker_->offset() : 0); }

  void produce(Event& event) const {
    const auto& [input, offset, header] = event.record<Payload>();
    const std::span<std::uint8_t> payload = event.make(bytes).resize(header.payloadBytes).byte();
    input->readInto(offset, std::as_writable_bytes(payload));
    if (const std::uint32_t crc = crc32c(payload); crc != header.crc)
      input->failAt(offset,
                    fmt::format("the payload's checksum is {:08x}, but its header says {:08x}", crc, header.crc));
    if (payload.size() % 8 != 0)
      input->failAt(offset, fmt::format("the payload's {} bytes are no whole 64-bit words", payload.size()));

    const auto wordAt = [&](std::size_t at) {
      std::uint64_t word = 0;
      std::memcpy(&word, &payload[at], sizeof word);
      return word;
    };
    std::bitset<maxFeds> seen;
    for (std::uint32_t end = payload.size(); end > 0;) {
      const std::uint64_t size = bytesOfTrailer(wordAt(end - 8));
      if (size < 16 || size > end)
        input->failAt(offset + end - 8,
                      fmt::format("a trailer claims a fragment of {} bytes, where 16 to {} would fit", size, end));
      end -= size;
      const std::uint32_t fed = fedOfHeader(wordAt(end));
      if (seen[fed]) input->failAt(offset + end, fmt::format("FED {} occurs twice in the event", fed));
      seen.set(fed);
      event.make(fragments).append({fed, end, static_cast<std::uint32_t>(size)});
    }
    const View<FedFragments> found = event.make(fragments).view();
    for (const auto column : {found.fed(), found.offset(), found.size()}) std::ranges::reverse(column);
  }

 private:
  struct Payload {
    std::shared_ptr<const InputFile> file;
    std::uint64_t offset;
    EventHeader header;
  };

  std::optional<InputFiles> files_;
  std::shared_ptr<EventWalker> walker_;
};
PIXRECO_MODULE(DaqFile, "Reads CMS DAQ files, and verifies their checksums");

}  // namespace
}  // namespace pixreco::daq
