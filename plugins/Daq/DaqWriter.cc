#include <fmt/format.h>

#include <cstring>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>

#include "DaqLayout.h"

namespace pixreco::daq {

class DaqWriter : public Writer {
 public:
  Input<FedFragments> fragments{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> bytes{this, "raw", "The bytes that hold them"};
  Parameter<std::string> file{this, "file", "events.raw", "The file to write, in the data folder"};

  void beginJob(const JobInfo& job) override {
    output_.emplace(job.pathForShard(job.dataPath(*file)), job);
    append(std::as_bytes(std::span(&header_, 1)));
  }

  void write(const Event& event) override {
    const EventId& id = event.id();
    if (id.event > UINT32_MAX) throw std::runtime_error("a DAQ file has only 32 bits for the event's number");
    payload_.clear();
    const View<const FedFragments> feds = event[fragments];
    for (std::uint32_t i = 0; i < feds.rows(); ++i) addFragment(feds.fed(i), bytesOf(feds[i], event[bytes]));
    if (payload_.size() > maxRawEventBytes)
      throw std::runtime_error(fmt::format("the event exceeds {} bytes", maxRawEventBytes));

    const EventHeader header{6,
                             0,
                             id.run,
                             id.luminosityBlock,
                             static_cast<std::uint32_t>(id.event),
                             static_cast<std::uint32_t>(payload_.size()),
                             crc32c(payload_)};
    append(std::as_bytes(std::span(&header, 1)));
    append(std::as_bytes(std::span(payload_)));
    if (header_.events++ == 0) std::tie(header_.run, header_.luminosityBlock) = std::pair(id.run, id.luminosityBlock);
  }

  void endJob(Summary& summary) override {
    if (!summary.worthKeeping()) return;
    output_->rewind();
    output_->write(std::as_bytes(std::span(&header_, 1)));
    output_->commit(summary);
  }

 private:
  /// The format has no other record of a fragment's id and size than its own first and last word.
  void addFragment(std::uint32_t fed, std::span<const std::uint8_t> fragment) {
    if (fragment.empty()) return;
    const auto fail = [&](const char* cause) {
      throw std::runtime_error(fmt::format("a DAQ file cannot hold the fragment of FED {}: {}", fed, cause));
    };
    if (fragment.size() < 16 || fragment.size() % 8 != 0) fail("it is not two or more 64-bit words");
    std::uint64_t first = 0, last = 0;
    std::memcpy(&first, fragment.data(), 8);
    std::memcpy(&last, fragment.last(8).data(), 8);
    if (fedOfHeader(first) != fed) fail("its header has another id");
    if (bytesOfTrailer(last) != fragment.size()) fail("its trailer has another length");
    payload_.insert(payload_.end(), fragment.begin(), fragment.end());
  }

  void append(std::span<const std::byte> data) {
    output_->write(data);
    header_.fileBytes += data.size();
  }

  std::optional<OutputFile> output_;
  FileHeader2 header_;
  std::vector<std::uint8_t> payload_;
};
PIXRECO_MODULE(DaqWriter, "Writes raw data as a CMS DAQ file");

}  // namespace pixreco::daq
