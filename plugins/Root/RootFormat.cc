#include "RootFormat.h"

#include <Compression.h>
#include <TFile.h>
#include <TKey.h>
#include <TObjString.h>
#include <fmt/format.h>

#include <set>

#include <pixreco/framework/OutputFile.h>
#include <pixreco/io/InputFile.h>

#include "Library.h"

namespace pixreco::root {
namespace {

namespace fs = std::filesystem;

void checkNames(const std::vector<StoredTable>& tables) {
  std::set<std::string> names = {"run", "luminosityBlock", "event", "position"};
  for (const StoredTable& table : tables) {
    std::vector<std::string> own = {countName(table)};
    for (const ColumnInfo& column : table.info().columns) own.push_back(branchName(table, column));
    for (const std::string& name : own) {
      const bool isNew = names.insert(name).second;
      if (isNew && name.find('-') == std::string::npos) continue;
      throw ConfigurationError(
          fmt::format("the branch {} would clash or not be a name; rename the table {}", name, table.name()));
    }
  }
}

class RootWriter : public TableWriter {
 public:
  RootWriter(const fs::path& path, const std::vector<StoredTable>& tables, const JobInfo& job, bool asNTuple,
             int compression)
      : path_(path), output_(path, job) {
    checkNames(tables);
    onFile(path_, "cannot write", [&] {
      if (compression > 0) threads_ = allowThreads(job.threads());
      const int settings = ROOT::CompressionSettings(ROOT::RCompressionSetting::EAlgorithm::kZSTD, compression);
      file_ = createFile(output_.temporaryPath(), compression > 0 ? settings : 0);
      events_ = asNTuple ? makeNTupleWriter(*file_, tables) : makeTreeWriter(*file_, tables);
    });
  }
  RootWriter(const RootWriter&) = delete;
  RootWriter& operator=(const RootWriter&) = delete;
  ~RootWriter() override {
    const Complaints ignored;
    events_.reset();
    file_.reset();
  }

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    onFile(path_, "cannot write", [&] { events_->write(event, tables); });
  }

  void close(const OutputMetadata& metadata) override {
    onFile(path_, "cannot write", [&] {
      events_->close();
      events_.reset();
      putText("formatVersion", std::to_string(outputFormatVersion));
      putText("complete", metadata.complete ? "true" : "false");
      putText("provenance", metadata.provenance);
      putText("state", metadata.state);
      writeHistograms(*file_, metadata.histograms);
      file_->Close();
      if (file_->TestBit(TFile::kWriteError)) throw std::runtime_error("ROOT could not write all of it");
    });
    output_.commit();
  }

 private:
  void putText(const char* name, const std::string& bytes) {
    TObjString text;
    text.String() = TString(bytes.data(), static_cast<Ssiz_t>(bytes.size()));
    file_->WriteTObject(&text, name);
  }

  fs::path path_;
  OutputFile output_;
  std::shared_ptr<void> threads_;
  std::unique_ptr<TFile> file_;
  std::unique_ptr<EventWriter> events_;
};

class RootReader : public TableReader {
 public:
  /// The path goes through an InputFile, so that a missing or empty file gets the same message as in other formats.
  explicit RootReader(const fs::path& path) : path_(InputFile(path).path()), name_(path) {
    onFile(path_, "cannot be opened as a ROOT file", [&] {
      file_ = std::make_unique<TFile>(name_.c_str());
      if (file_->IsZombie() || file_->TestBit(TFile::kRecovered))
        throw std::runtime_error("it is damaged or was never closed");
    });
    onFile(path_, "this is no output of pixreco, or a damaged one", [&] {
      metadata.provenance = getText("provenance");
      metadata.state = getText("state");
    });
    tables = metadata.readProvenance(path_);
    onFile(path_, "the file is damaged", [&] {
      const TKey* key = file_->GetKey(treeName);
      if (key == nullptr) throw std::runtime_error("it has no Events");
      const bool isTree = std::string_view(key->GetClassName()) == "TTree";
      events_ = isTree ? makeTreeReader(*file_, tables) : makeNTupleReader(*file_, tables);
    });
  }

  std::size_t countEvents() const override { return events_->countEvents(); }

  StoredEvent eventAt(std::size_t index) override {
    StoredEvent event;
    onFile(path_, "the file is damaged", [&] { event = events_->eventAt(index); });
    return event;
  }

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override {
    onFile(path_, "the file is damaged", [&] { events_->read(event, table, rows); });
  }

 private:
  std::string getText(const char* name) const {
    const std::unique_ptr<TObjString> text(file_->Get<TObjString>(name));
    if (!text) throw std::runtime_error(fmt::format("it has no {}", name));
    return std::string(text->GetString().View());
  }

  fs::path path_;
  SafeName name_;
  std::unique_ptr<TFile> file_;
  std::unique_ptr<EventReader> events_;
};

}  // namespace

struct RootFormat : OutputFormat {
  static constexpr const char* suffixes[] = {".root"};

  Parameter<bool> rntuple{this, "rntuple", false, "Write an RNTuple instead of a TTree"};
  Parameter<int> compression{this, "compression", 1, "Level of Zstandard compression; 0 for none", between(0, 9)};

  std::unique_ptr<TableWriter> create(const fs::path& path, const std::vector<StoredTable>& tables,
                                      const JobInfo& job) const override {
    return std::make_unique<RootWriter>(path, tables, job, *rntuple, *compression);
  }
  std::unique_ptr<TableReader> open(const fs::path& path) const override { return std::make_unique<RootReader>(path); }
};
PIXRECO_MODULE(RootFormat, "A ROOT file in the style of NanoAOD; only in a build with ROOT");

}  // namespace pixreco::root
