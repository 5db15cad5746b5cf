#include <fmt/format.h>

#include <pixreco/framework/NumberedSource.h>
#include <pixreco/framework/detail/BatchedByBytes.h>
#include <pixreco/framework/detail/SmallEvents.h>

#include "EventReader.h"
#include "PixelPlacer.h"

namespace pixreco::input {

class DigiFile : public NumberedSource, public detail::BatchedByBytes, public detail::TakesSmallEvents {
 public:
  Output<Pixels> pixels{this, "pixels", "The event's lines, in file order, or with timeWindow in order of time"};
  Output<double> time{this, "time", "With timeWindow, the time of the event's first pixel", optional};

  Parameter<std::vector<std::string>> file{
      this,
      "file",
      {"digis.csv"},
      "Files or patterns, in the data folder: text tables, gzipped or not, or HDF5 tables"};
  Parameter<std::optional<std::string>> table{
      this, "table", {}, "The table in an HDF5 file; by default the only one that has the columns"};
  Parameter<std::vector<std::string>> header{this, "header", {}, "The names of all columns, for text without a header"};
  Parameter<ColumnNames> columns{
      this, "columns", {}, "The files' names for event, time, module, detId, row, col and adc, where they differ"};
  Parameter<std::uint32_t> firstIndex{this, "firstIndex", 0, "What the files call the first row and the first column",
                                      between(0, 1)};
  Parameter<std::optional<double>> chargeScale{
      this, "chargeScale", {}, "Multiplies the charge, which is then rounded; without it a charge must be whole"};
  Parameter<std::vector<std::optional<std::uint16_t>>> planes{
      this, "planes", {}, "The module of each file, or of all; null for a file that has a column for it"};
  Parameter<std::optional<double>> timeWindow{
      this, "timeWindow", {}, "Build events that last this long, in the unit of the column time", between(0, 1e30)};
  Parameter<std::optional<double>> timeDisorder{this,
                                                "timeDisorder",
                                                {},
                                                "How far a time may be before an earlier line's; by default timeWindow",
                                                between(0, 1e30)};

  Condition<Geometry> geometry{this};
  Condition<DetectorIds> ids{this, optional};
  /// The number of modules says how the files belong together, so they are opened once a geometry is known.
  Condition<bool> isOpen{this, [this](const Conditions& known) {
                           if (!events_) open(known[geometry].modules().size());
                           return true;
                         }};

  void beginJob(const JobInfo& job) override {
    paths_ = job.inputPaths(*file);
    if (planes->size() > 1 && planes->size() != paths_.size())
      planes.fail(fmt::format("expected a plane for each of the {} files, found {}", paths_.size(), planes->size()));
    if (*chargeScale && **chargeScale <= 0) chargeScale.fail("it must be above 0");
    if (*chargeScale && !columns->nameOf(Quantity::Adc))
      chargeScale.fail("source.columns says that there is no charge");
    if (*timeDisorder && !*timeWindow) timeDisorder.fail("it has no effect without source.timeWindow");
    if (columns->isGiven(Quantity::Time) && !*timeWindow)
      columns.fail("to build events from times, also give their length with --set source.timeWindow=LENGTH");
    if (columns->isGiven(Quantity::Event) && *timeWindow)
      timeWindow.fail("source.columns names event numbers; use either those or a time window");
  }

  std::optional<SourceEvent> next() override {
    std::shared_ptr<const PixelBlock::Event> event = events_->next();
    if (!event) return std::nullopt;
    const EventId id = idOf(event->number);
    const std::size_t bytes = event->pixelCount * sizeof(Pixels::Row);
    return SourceEvent{id, bytes, std::move(event)};
  }

  std::optional<double> progress() const override { return events_->progress(); }

  void produce(Event& event) const {
    const auto& found = event.record<PixelBlock::Event>();
    placerFor(event).place(found, event.make(pixels).resize(found.pixelCount));
    if (*timeWindow) event.put(time, found.time);
  }

  bool produceAll(detail::SmallEvents& events) const override {
    const std::uint32_t count = events.size();
    const auto found = [&](std::uint32_t event) -> const auto& { return events[event].record<PixelBlock::Event>(); };
    const PixelPlacer placer = placerFor(events[0]);
    const std::span<std::uint32_t> firstPixel = events.newOffsets();
    std::size_t pixelCount = 0;
    for (std::uint32_t event = 0; event < count; ++event) {
      pixelCount += found(event).pixelCount;
      firstPixel[event + 1] = pixelCount;
    }
    const detail::JoinedRows<Pixels> rows{events.make(pixels).resize(pixelCount), firstPixel};
    events.divide(pixels, firstPixel);
    for (std::uint32_t event = 0; event < count; ++event) placer.place(found(event), rows[event]);

    if (*timeWindow) {
      const View<Scalar<double>> times = events.makePerEvent(time);
      for (std::uint32_t event = 0; event < count; ++event) times.value(event) = found(event).time;
    }
    return true;
  }

 private:
  PixelPlacer placerFor(const Event& event) const {
    return {event[geometry], event.has(ids) ? &event[ids] : nullptr, *firstIndex};
  }

  void open(std::size_t modules) {
    const PixelFormat format{*columns, *header, *table, *chargeScale, timeWindow->has_value()};
    std::vector<PixelFile> files;
    for (const std::filesystem::path& path : paths_) files.push_back({path});
    for (std::size_t i = 0; i < files.size() && !planes->empty(); ++i) {
      files[i].plane = planes->size() == 1 ? planes->front() : (*planes)[i];
      if (files[i].plane >= modules)
        planes.fail(fmt::format("the geometry has no module {}; its last is {}", *files[i].plane, modules - 1));
    }
    if (planes->empty() && isOneFileForEachPlane(format, modules)) {
      for (std::size_t i = 0; i < files.size(); ++i) files[i].plane = i;
    }

    std::optional<EventReader::TimeWindow> window;
    if (*timeWindow) window = {**timeWindow, timeDisorder->value_or(**timeWindow)};
    events_.emplace(std::move(files), format, window, modules);
  }

  bool isOneFileForEachPlane(const PixelFormat& format, std::size_t modules) const {
    if (modules == 1 || paths_.size() != modules) return false;
    PixelFile first{paths_.front()};
    return !PixelTable::open(first, format)->namesModules();
  }

  std::vector<std::filesystem::path> paths_;
  std::optional<EventReader> events_;
};
PIXRECO_MODULE(DigiFile, "Reads pixels from CSV files or HDF5 tables");

}  // namespace pixreco::input
