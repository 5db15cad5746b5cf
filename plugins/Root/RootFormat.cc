#include "RootFormat.h"

#include <TError.h>
#include <TFile.h>
#include <TKey.h>
#include <TObjString.h>
#include <TROOT.h>
#include <fmt/format.h>

#include <mutex>
#include <set>

#include <pixreco/framework/OutputFile.h>
#include <pixreco/io/InputFile.h>

namespace pixreco::root {
namespace {

namespace fs = std::filesystem;

/// ROOT reports most failures only by printing them. While this lives, this thread's first one is kept instead.
class Complaints {
 public:
  Complaints() {
    static std::once_flag once;
    std::call_once(once, [] {
      ROOT::EnableThreadSafety();
      usual = SetErrorHandler([](int level, Bool_t abort, const char* place, const char* message) {
        if (current == nullptr || abort) return usual(level, abort, place, message);
        if (level >= kError && current->first_.empty())
          current->first_ = level == kSysError ? fmt::format("{}: {}", message, std::strerror(errno)) : message;
      });
    });
    outer_ = std::exchange(current, this);
  }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints() { current = outer_; }

  const std::string& first() const { return first_; }

 private:
  static inline ErrorHandlerFunc_t usual = nullptr;
  static inline thread_local Complaints* current = nullptr;
  Complaints* outer_;
  std::string first_;
};

template <class Action>
void onFile(const fs::path& path, const char* what, Action action) {
  const Complaints complaints;
  const TDirectory::TContext keepCurrentDirectory;
  std::string cause;
  try {
    action();
  } catch (const std::runtime_error& error) {
    cause = error.what();
    cause = cause.substr(0, cause.find('\n'));  // a trace of ROOT's source follows
  }
  if (!complaints.first().empty()) cause = complaints.first();
  if (cause.starts_with("error writing all requested bytes")) cause = "the disk is full, or the file at its size limit";
  if (!cause.empty()) throw std::runtime_error(fmt::format("{}: {}: {}", path.string(), what, cause));
}

void checkNames(const std::vector<StoredTable>& tables) {
  std::set<std::string> names = {"run", "luminosityBlock", "event", "position"};
  for (const StoredTable& table : tables) {
    std::vector<std::string> own = {countName(table)};
    for (const ColumnInfo& column : table.info().columns) own.push_back(branchName(table, column));
    for (const std::string& name : own) {
      if (!names.insert(name).second || name.find('-') != std::string::npos)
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
      const int settings = ROOT::CompressionSettings(ROOT::RCompressionSetting::EAlgorithm::kZSTD, compression);
      file_ = std::make_unique<TFile>(fs::absolute(output_.temporaryPath()).c_str(), "RECREATE", "",
                                      compression > 0 ? settings : 0);
      if (file_->IsZombie()) throw std::runtime_error("ROOT cannot create it");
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
      const auto put = [&](const char* name, const std::string& bytes) {
        TObjString text;
        text.String() = TString(bytes.data(), static_cast<Ssiz_t>(bytes.size()));
        file_->WriteTObject(&text, name);
      };
      put("formatVersion", std::to_string(outputFormatVersion));
      put("complete", metadata.complete ? "true" : "false");
      put("provenance", metadata.provenance);
      put("state", metadata.state);
      file_->Close();
      if (file_->TestBit(TFile::kWriteError)) throw std::runtime_error("ROOT could not write all of it");
    });
    output_.commit();
  }

 private:
  fs::path path_;
  OutputFile output_;
  std::unique_ptr<TFile> file_;
  std::unique_ptr<EventWriter> events_;
};

class RootReader : public TableReader {
 public:
  explicit RootReader(const fs::path& path) : path_(InputFile(path).path()) {
    onFile(path_, "cannot be opened as a ROOT file", [&] {
      file_ = std::make_unique<TFile>(fs::absolute(path).c_str());
      if (file_->IsZombie() || file_->TestBit(TFile::kRecovered))
        throw std::runtime_error("it is damaged or was never closed");
    });
    onFile(path_, "this is no output of pixreco, or a damaged one", [&] {
      metadata.provenance = get("provenance");
      metadata.state = get("state");
    });
    tables = metadata.readProvenance(path_);
    onFile(path_, "the file is damaged", [&] {
      const TKey* key = file_->GetKey(treeName);
      if (key == nullptr) throw std::runtime_error("it has no Events");
      events_ = std::string_view(key->GetClassName()) == "TTree" ? makeTreeReader(*file_, tables)
                                                                 : makeNTupleReader(*file_, tables);
      events = events_->events();
    });
  }

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override {
    onFile(path_, "the file is damaged", [&] { events_->read(event, table, rows); });
  }

 private:
  std::string get(const char* name) const {
    const std::unique_ptr<TObjString> text(file_->Get<TObjString>(name));
    if (!text) throw std::runtime_error(fmt::format("it has no {}", name));
    return std::string(text->GetString().View());
  }

  fs::path path_;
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
