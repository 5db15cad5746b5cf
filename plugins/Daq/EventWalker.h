#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <pixreco/io/InputFile.h>

#include "DaqLayout.h"

namespace pixreco::daq {

/// Goes through a DAQ file from one event's header to the next, and reads nothing between them.
class EventWalker {
 public:
  struct Event {
    EventHeader header;
    std::uint64_t payloadOffset;
  };

  explicit EventWalker(const std::filesystem::path& path);

  /// Gives nothing at the end.
  std::optional<Event> next();

  const std::shared_ptr<const InputFile>& file() const { return file_; }
  std::uint64_t bytesPassed() const { return offset_; }

 private:
  void readFileHeader();
  template <class Header>
  void readFileHeaderOfVersion(std::uint16_t claimedBytes);
  void checkEnd() const;

  std::shared_ptr<const InputFile> file_;
  std::uint64_t offset_ = 0, events_ = 0;
  std::uint64_t listedEvents_ = 0, listedBytes_ = 0;  // What the file's header says.
};

}  // namespace pixreco::daq
