#include <fmt/compile.h>
#include <fmt/format.h>

#include <pixreco/framework/OutputFile.h>
#include <pixreco/framework/TableWriter.h>

namespace pixreco {

class CsvWriter : public TableWriter {
 public:
  static constexpr const char* suffix = "/";

  void beginJob(const JobInfo& job) override {
    for (const Stored& table : tables()) {
      std::string header = "event";
      for (const ColumnInfo& column : table.columns) header.append(",").append(column.name);
      files_.emplace_back(path() / (table.name + ".csv"), job).write(header + '\n');
    }
  }

  void write(const Event& event) override {
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const AnyTable table = event[tables()[i].rows];
      text_.clear();
      for (std::uint32_t row = 0; row < table.rows(); ++row) {
        fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"), event.id().event);
        for (std::size_t column = 0; column < table.info().columns.size(); ++column) {
          // The plus makes numbers of bools; a float gets the fewest digits that read back as the same bits.
          table.visit(column,
                      [&](auto values) { fmt::format_to(fmt::appender(text_), FMT_COMPILE(",{}"), +values[row]); });
        }
        text_.push_back('\n');
      }
      files_[i].write({text_.data(), text_.size()});
    }
  }

  void endJob(Summary& summary) override {
    if (!summary.worthKeeping()) return;
    for (OutputFile& file : files_) file.commit();
  }

 private:
  std::vector<OutputFile> files_;
  fmt::memory_buffer text_;
};
PIXRECO_MODULE(CsvWriter, "Writes a CSV file for each output table, if the output path ends in a slash");

}  // namespace pixreco
