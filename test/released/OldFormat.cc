#include <pixreco/conditions/InputFile.h>
#include <pixreco/framework/OutputFile.h>
#include <pixreco/framework/OutputFormat.h>

using namespace pixreco;

namespace {

struct SavedTable {
  void serialize(Archive& archive) { archive(rows, columns); }

  std::uint32_t rows = 0;
  std::vector<std::string> columns;
};

struct SavedEvent {
  void serialize(Archive& archive) { archive(event, tables); }

  StoredEvent event;
  std::vector<SavedTable> tables;
};

struct SavedOutput {
  void serialize(Archive& archive) { archive(provenance, state, events); }

  std::string provenance;
  std::string state;
  std::vector<SavedEvent> events;
};

class OldWriter : public TableWriter {
 public:
  OldWriter(const std::filesystem::path& path, const JobInfo& job) : file_(path, job) {}

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    SavedEvent saved{event, {}};
    for (const AnyTable& table : tables) {
      saved.tables.push_back({table.rows(), {}});
      for (std::size_t column = 0; column < table.info().columns.size(); ++column) {
        const std::span<const std::byte> bytes = table.bytes(column);
        saved.tables.back().columns.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      }
    }
    saved_.events.push_back(std::move(saved));
  }

  void close(const OutputMetadata& metadata) override {
    saved_.provenance = metadata.provenance;
    saved_.state = metadata.state;
    file_.write(Archive::save(saved_));
    file_.commit();
  }

 private:
  OutputFile file_;
  SavedOutput saved_;
};

class OldReader : public TableReader {
 public:
  explicit OldReader(const std::filesystem::path& path) {
    const InputFile file(path);
    const std::vector<char> contents = file.read<char>(0, file.size(), "the output");
    std::string_view unread(contents.data(), contents.size());
    saved_ = Archive::load<SavedOutput>(unread);

    metadata.provenance = saved_.provenance;
    metadata.state = saved_.state;
    tables = metadata.readProvenance(path);
    for (const SavedEvent& saved : saved_.events) events.push_back(saved.event);
  }

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override {
    const SavedTable& saved = saved_.events.at(event).tables.at(table);
    rows.resize(saved.rows);
    for (std::size_t column = 0; column < saved.columns.size(); ++column)
      std::ranges::copy(std::as_bytes(std::span(saved.columns[column])), rows.bytes(column).begin());
  }

 private:
  SavedOutput saved_;
};

}  // namespace

struct OldFormat : OutputFormat {
  static constexpr const char* suffixes[] = {".old"};

  std::unique_ptr<TableWriter> create(const std::filesystem::path& path, const std::vector<StoredTable>& /*tables*/,
                                      const JobInfo& job) const override {
    return std::make_unique<OldWriter>(path, job);
  }

  std::unique_ptr<TableReader> open(const std::filesystem::path& path) const override {
    return std::make_unique<OldReader>(path);
  }
};
PIXRECO_MODULE(OldFormat, "A file with one Archive of all events");
