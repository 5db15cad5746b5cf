#include <fmt/format.h>
#include <fnmatch.h>

#include <map>

#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>

#include "DaqLayout.h"
#include "Payload.h"

namespace pixreco::daq {

class DaqWriter : public Writer {
 public:
  Input<FedFragments> fragments{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> bytes{this, "raw", "The bytes that hold them"};
  Parameter<std::string> file{this, "file", "events.raw", "The file to write, in the data folder"};
  Parameter<bool> filePerBlock{
      this, "filePerBlock", false,
      "Write a file for each luminosity block instead, in the same folder, named as CMSSW expects"};
  Parameter<bool> simulated{this, "simulated", false, "Flag the events as simulated, and not as real data"};

  void beginJob(const JobInfo& job) override {
    job_ = job;
    const std::filesystem::path path = job.dataPath(*file);
    folder_ = path.parent_path();
    if (*filePerBlock) {
      refuseOldBlocks();
    } else {
      open(path);
    }
  }

  void write(const Event& event) override {
    const EventId& id = event.id();
    makePayload(event);
    if (id.event > UINT32_MAX && tcdsEventNumber(payload_, findFragments(payload_)) != id.event)
      throw std::runtime_error("without a TCDS fragment, a DAQ file has only 32 bits for the event's number");
    if (*filePerBlock) turnToFileOfBlock(id);

    const EventHeader header{.version = 6,
                             .flags = *simulated ? EventHeader::simulatedFlag : std::uint16_t{0},
                             .run = id.run,
                             .luminosityBlock = id.luminosityBlock,
                             .event = static_cast<std::uint32_t>(id.event),
                             .payloadBytes = static_cast<std::uint32_t>(payload_.size()),
                             .crc = crc32c(payload_)};
    append(std::as_bytes(std::span(&header, 1)));
    append(std::as_bytes(std::span(payload_)));
    if (header_.events == 0) {
      header_.run = id.run;
      header_.luminosityBlock = id.luminosityBlock;
    }
    ++header_.events;
  }

  void endJob(Summary& summary) override {
    if (output_ && summary.worthKeeping()) close(summary);
  }

 private:
  /// Which files this job will write is not known yet. Old ones could thus not be replaced all at once, and any that
  /// stayed would be read along with the new ones.
  void refuseOldBlocks() const {
    const std::string pattern = job_.pathForShard("run*_ls*_index??????.raw").string();
    std::error_code missingFolder;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.empty() ? "." : folder_, missingFolder)) {
      if (fnmatch(pattern.c_str(), entry.path().filename().c_str(), 0) != 0) continue;
      filePerBlock.fail(
          fmt::format("{} is there already; remove the old files of blocks first", entry.path().string()));
    }
  }

  void makePayload(const Event& event) {
    payload_.clear();
    const View<const FedFragments> feds = event[fragments];
    for (std::uint32_t i = 0; i < feds.rows(); ++i) addFragment(feds.fed(i), bytesOf(feds[i], event[bytes]));
    if (payload_.size() > maxRawEventBytes)
      throw std::runtime_error(fmt::format("the event exceeds {} bytes", maxRawEventBytes));
  }

  /// The format has no other record of a fragment's id and size than its own first and last word.
  void addFragment(std::uint32_t fed, Bytes fragment) {
    if (fragment.empty()) return;
    const auto fail = [&](const char* cause) {
      throw std::runtime_error(fmt::format("a DAQ file cannot hold the fragment of FED {}: {}", fed, cause));
    };
    if (fragment.size() < smallestFragmentBytes || fragment.size() % wordBytes != 0)
      fail("it is not two or more 64-bit words");
    if (fedInHeader(fragment) != fed) fail("its header has another id");
    if (sizeInTrailer(fragment) != fragment.size()) fail("its trailer has another length");
    payload_.insert(payload_.end(), fragment.begin(), fragment.end());
  }

  /// CMSSW takes the run and the block from a file's name. If a block comes back, its next file has the next index.
  void turnToFileOfBlock(const EventId& id) {
    if (output_ && header_.run == id.run && header_.luminosityBlock == id.luminosityBlock) return;
    if (output_) close(Summary());  // This file is whole, whatever becomes of the job.
    std::uint32_t& index = filesOfBlock_[{id.run, id.luminosityBlock}];
    open(folder_ / fmt::format("run{:06}_ls{:04}_index{:06}.raw", id.run, id.luminosityBlock, index));
    ++index;
  }

  /// The file's header is written twice, since its counts are known only at the end.
  void open(const std::filesystem::path& path) {
    output_.emplace(job_.pathForShard(path), job_);
    header_ = {};
    append(std::as_bytes(std::span(&header_, 1)));
  }

  void close(const Summary& summary) {
    output_->rewind();
    output_->write(std::as_bytes(std::span(&header_, 1)));
    output_->commit(summary);
    output_.reset();
  }

  void append(std::span<const std::byte> data) {
    output_->write(data);
    header_.fileBytes += data.size();
  }

  JobInfo job_;
  std::filesystem::path folder_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> filesOfBlock_;  // By run and luminosity block.
  std::optional<OutputFile> output_;
  FileHeader2 header_;
  std::vector<std::uint8_t> payload_;
};
PIXRECO_MODULE(DaqWriter, "Writes raw data as a CMS DAQ file");

}  // namespace pixreco::daq
