#pragma once

#include <pixreco/conditions/StandaloneFiles.h>

#include "Harness.h"
#include "Reconstruct.h"

namespace pixreco::test {

/// A folder with a detector's conditions files.
struct DataSet : Folder {
  explicit DataSet(const std::vector<Feds>& events = {}) {
    writeConditions("", idealDetector());
    std::string raw;
    for (const Feds& event : events) raw += bytesOf(event);
    write("raw.bin", raw);
  }

  void writeConditions(const std::string& subfolder, const Detector& detector) const {
    const auto contents = standalone::encode(detector.cabling, detector.gains, detector.geometry, testBeamSpot);
    for (std::size_t i = 0; i < contents.size(); ++i) {
      write(subfolder + standalone::fileNames[i],
            {reinterpret_cast<const char*>(contents[i].data()), contents[i].size()});
    }
  }

  JobResult run(const std::string& backend, std::vector<std::string> changes = {},
                const std::string& configuration = "configs/phase1.yaml") const {
    changes.push_back("options.data=" + path());
    return runJob(configuration, backend, changes);
  }
};

/// The text with a 32-bit word replaced.
inline std::string withWord(std::string bytes, std::size_t offset, std::uint32_t word) {
  return bytes.replace(offset, sizeof word, reinterpret_cast<const char*>(&word), sizeof word);
}

}  // namespace pixreco::test
