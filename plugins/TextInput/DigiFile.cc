#include <fmt/format.h>

#include <unordered_map>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/NumberedSource.h>
#include <pixreco/io/InputFile.h>
#include <pixreco/io/TextTable.h>

namespace pixreco {

class DigiFile : public NumberedSource {
 public:
  Output<Pixels> pixels{this, "pixels", "The event's lines, in file order"};
  Parameter<std::vector<std::string>> file{
      this,
      "file",
      {"digis.csv"},
      "Files or patterns, in the data folder, with the columns event, module, row, col and adc"};
  Condition<Geometry> geometry{this};

  void beginJob(const JobInfo& job) override {
    files_.emplace(job.inputPaths(*file));
    openNextFile();
  }

  std::optional<SourceEvent> next() override {
    if (damage_) std::rethrow_exception(damage_);
    if (!onRow_ && !openNextFile()) return std::nullopt;
    const std::uint64_t number = eventNumber();
    if (const auto [earlier, added] = firstLines_.emplace(number, table_->line()); !added) {
      table_->fail(fmt::format("event {} comes back after other events; it began on line {}", number, earlier->second));
    }
    auto lines = std::make_shared<Lines>(Lines{table_});
    const auto value = [&](int column) {
      return static_cast<std::uint16_t>(table_->whole(columns_[column], UINT16_MAX));
    };
    do {
      lines->pixels.builder().append({value(1), value(2), value(3), value(4)});
      lines->numbers.push_back(table_->line());
    } while (continues(number));
    return SourceEvent{idOf(number), lines->numbers.size() * sizeof(Pixels::Row), lines};
  }

  std::optional<double> progress() const override { return files_->progress(table_->bytesRead()); }

  void produce(Event& event) const {
    const auto& lines = event.record<Lines>();
    const Mirrored<ModuleShape>& shapes = event[geometry].shapes();
    const View<Pixels> rows = event.make(pixels).resize(lines.pixels.rows());
    for (std::uint32_t i = 0; i < rows.rows(); ++i) {
      const Pixels::Row pixel = lines.pixels.view()[i];
      if (pixel.module >= shapes.size()) {
        lines.file->failAt(lines.numbers[i], fmt::format("the geometry has no module {}; its last is {}", pixel.module,
                                                         shapes.size() - 1));
      }
      if (const ModuleShape shape = shapes[pixel.module]; pixel.row >= shape.rows || pixel.col >= shape.columns) {
        lines.file->failAt(
            lines.numbers[i],
            fmt::format("row {}, col {} is outside module {}, which has {} rows and {} columns, counted from 0",
                        pixel.row, pixel.col, pixel.module, shape.rows, shape.columns));
      }
      rows.set(i, pixel);
    }
  }

 private:
  struct Lines {
    std::shared_ptr<const TextTable> file;
    HostTable<Pixels> pixels = {};
    std::vector<std::size_t> numbers = {};
  };

  bool openNextFile() {
    const auto path = files_->next();
    if (!path) return false;
    const std::vector<std::string> names = {"event", "module", "row", "col", "adc"};
    table_ = std::make_shared<TextTable>(*path, names);
    columns_.clear();
    for (const std::string& name : names) columns_.push_back(table_->column(name));
    firstLines_.clear();
    onRow_ = table_->next();
    if (!onRow_) table_->fail("the table has no rows");
    return true;
  }

  std::uint64_t eventNumber() const { return table_->whole(columns_[0], UINT64_MAX); }

  /// Moves to the next line. If that is damaged but plainly begins another event, this one is whole.
  bool continues(std::uint64_t event) {
    try {
      onRow_ = table_->next();
    } catch (const std::runtime_error&) {
      if (table_->salvage(columns_[0]).value_or(event) == event) throw;
      damage_ = std::current_exception();
      return false;
    }
    return onRow_ && eventNumber() == event;
  }

  std::exception_ptr damage_;
  std::optional<InputFiles> files_;
  std::shared_ptr<TextTable> table_;
  std::vector<TextTable::Column> columns_;
  bool onRow_ = false;
  std::unordered_map<std::uint64_t, std::size_t> firstLines_;
};
PIXRECO_MODULE(DigiFile, "Reads pixels from a CSV file");

}  // namespace pixreco
