#include <fmt/format.h>

#include <pixreco/io/InputFile.h>

#include "../common/CheckTruth.h"
#include "../common/TruthOutputs.h"
#include "TruthLayout.h"

namespace pixreco {

class TruthFile : public Module {
 public:
  Input<FedFragments> fragments{this, "raw", "The raw data that the truth belongs to"};
  TruthOutputs truth{this};
  Parameter<std::vector<std::string>> file{
      this, "file", {"truth.bin"}, "Files or patterns, in the data folder; one for each file of raw data"};
  Condition<BeamSpot> beamSpot{this};

  void beginJob(const JobInfo& job) override {
    for (const std::filesystem::path& path : job.inputPaths(*file)) findEvents(path);
  }

  void produce(Event& event) const {
    const std::uint64_t number = event.id().event;
    if (number == 0 || number > events_.size())
      throw std::runtime_error(fmt::format("there is truth only for the events 1 to {}", events_.size()));
    const StoredEvent& stored = events_[number - 1];
    const InputFile input(files_[stored.file].path);
    if (stored.header.fingerprint != fingerprintOf(event[fragments]))
      input.failAt(stored.offset, "this is the truth of other raw data");

    const TruthBuilders tables = truth.make(event);
    std::uint64_t offset = stored.offset + sizeof(TruthEventHeader);
    offset = readTable(input, offset, tables.collisions.resize(stored.header.collisions));
    offset = readTable(input, offset, tables.particles.resize(stored.header.particles));
    readTable(input, offset, tables.crossings.resize(stored.header.crossings));
    try {
      checkTruth(tables.collisions.view(), tables.particles.view(), tables.crossings.view());
    } catch (const std::runtime_error& error) {
      input.failAt(stored.offset, error.what());
    }
    moveOrigin(tables, files_[stored.file].beamSpot, event[beamSpot]);
    tables.deriveSimHits();
  }

 private:
  /// A file is opened anew for each event, so that a job may have more files than the system lets it keep open.
  struct StoredFile {
    std::filesystem::path path;
    BeamSpot beamSpot;
  };

  struct StoredEvent {
    std::size_t file;
    std::uint64_t offset;
    TruthEventHeader header;
  };

  void findEvents(const std::filesystem::path& path) {
    const InputFile input(path);
    const TruthHeader fileHeader = input.read<TruthHeader>(0, 1, "the header").front();
    if (fileHeader.mark != TruthHeader::usualMark) input.failAt(0, "this is no file of truth that pixreco can read");
    files_.push_back({path, fileHeader.beamSpot});

    std::uint64_t offset = sizeof(TruthHeader);
    while (offset < input.size()) {
      const TruthEventHeader header = input.read<TruthEventHeader>(offset, 1, "an event's header").front();
      events_.push_back({files_.size() - 1, offset, header});
      offset += sizeof header;
      input.require(offset, header.tableBytes(), "an event's tables");
      offset += header.tableBytes();
    }
  }

  /// Returns the offset after the table.
  template <class T>
  static std::uint64_t readTable(const InputFile& input, std::uint64_t offset, View<T> table) {
    forEachColumn(table, [&](std::span<std::byte> values) {
      input.readInto(offset, values);
      offset += values.size();
    });
    return offset;
  }

  /// The job may have another beam spot than the simulation had, and its tracks count from its own.
  static void moveOrigin(const TruthBuilders& tables, const BeamSpot& from, const BeamSpot& to) {
    for (float& x : tables.collisions.view().x()) x += from.x - to.x;
    for (float& y : tables.collisions.view().y()) y += from.y - to.y;
    for (float& z : tables.collisions.view().z()) z += from.z - to.z;
    for (float& z : tables.particles.view().z()) z += from.z - to.z;
  }

  std::vector<StoredFile> files_;
  std::vector<StoredEvent> events_;
};
PIXRECO_MODULE(TruthFile, "Reads the truth that DataSetWriter has stored beside simulated raw data");

}  // namespace pixreco
