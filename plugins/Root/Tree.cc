#include <TFile.h>
#include <TLeaf.h>
#include <TTree.h>
#include <fmt/format.h>

#include <deque>

#include "RootFormat.h"

namespace pixreco::root {
namespace {

/// As a leaf list spells the type.
char letterOf(ColumnType type) { return "OBbSsIiLlFD"[static_cast<int>(type)]; }

class TreeWriter : public EventWriter {
 public:
  TreeWriter(TFile& file, const std::vector<StoredTable>& tables)
      : tree_(treeName, "pixreco's output tables", 99, &file) {
    tree_.SetAutoSave(0);
    tree_.SetMaxTreeSize(std::numeric_limits<Long64_t>::max());  // or ROOT would go on in a file of its own choosing
    tree_.Branch("run", &event_.id.run, "run/i");
    tree_.Branch("luminosityBlock", &event_.id.luminosityBlock, "luminosityBlock/i");
    tree_.Branch("event", &event_.id.event, "event/l");
    tree_.Branch("position", &event_.position, "position/l");
    for (const StoredTable& table : tables) {
      const std::string count = countName(table);
      tree_.Branch(count.c_str(), &rows_.emplace_back(), (count + "/I").c_str());
      for (const ColumnInfo& column : table.info().columns) {
        const std::string name = branchName(table, column),
                          leaves = fmt::format("{}[{}]/{}", name, count, letterOf(column.type));
        branches_.emplace_back(tree_.Branch(name.c_str(), static_cast<void*>(&nothing_), leaves.c_str()))
            ->SetTitle(titleOf(column).c_str());
      }
    }
  }

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    event_ = event;
    auto branch = branches_.begin();
    for (std::size_t table = 0; table < tables.size(); ++table) {
      rows_[table] = static_cast<Int_t>(tables[table].rows());
      for (std::size_t column = 0; column < tables[table].info().columns.size(); ++column) {
        const std::span<const std::byte> values = tables[table].bytes(column);
        (*branch++)->SetAddress(values.empty() ? static_cast<void*>(&nothing_) : const_cast<std::byte*>(values.data()));
      }
    }
    if (tree_.Fill() < 0) throw std::runtime_error("the tree could not be filled");
  }

  void close() override {
    const TDirectory::TContext inItsFile(tree_.GetDirectory());
    if (tree_.Write() <= 0) throw std::runtime_error("the tree could not be written");
  }

 private:
  TTree tree_;
  StoredEvent event_;
  std::deque<Int_t> rows_;
  std::vector<TBranch*> branches_;
  double nothing_ = 0;  // given a null address, ROOT would allocate
};

class TreeReader : public EventReader {
 public:
  TreeReader(TFile& file, std::vector<StoredTable> tables)
      : tree_(file.Get<TTree>(treeName)), tables_(std::move(tables)) {
    if (tree_ == nullptr) throw std::runtime_error("its tree cannot be read");
  }

  std::vector<StoredEvent> events() override {
    std::vector<StoredEvent> all;
    for (Long64_t entry = 0; entry < tree_->GetEntries(); ++entry) {
      all.push_back({{scalar<std::uint32_t>("run", entry), scalar<std::uint32_t>("luminosityBlock", entry),
                      scalar<std::uint64_t>("event", entry)},
                     scalar<std::uint64_t>("position", entry)});
    }
    return all;
  }

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override {
    const StoredTable& stored = tables_[table];
    rows.resize(scalar<std::uint32_t>(countName(stored), event));
    for (std::size_t i = 0; i < stored.info().columns.size() && rows.view().rows() > 0; ++i)
      copy(branchName(stored, stored.info().columns[i]), event, rows.bytes(i));
  }

 private:
  /// Through ROOT's own buffer, whose size it knows.
  void copy(const std::string& name, std::size_t entry, std::span<std::byte> target) {
    TLeaf* leaf = tree_->GetLeaf(name.c_str());
    if (leaf == nullptr || leaf->GetBranch()->GetEntry(static_cast<Long64_t>(entry)) < 0 ||
        std::size_t{1} * leaf->GetLen() * leaf->GetLenType() != target.size())
      throw std::runtime_error(fmt::format("entry {} of the branch {} cannot be read", entry, name));
    std::memcpy(target.data(), leaf->GetValuePointer(), target.size());
  }

  template <class T>
  T scalar(const std::string& name, std::size_t entry) {
    T value{};
    copy(name, entry, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  TTree* tree_;  // the file owns it
  std::vector<StoredTable> tables_;
};

}  // namespace

std::unique_ptr<EventWriter> makeTreeWriter(TFile& file, const std::vector<StoredTable>& tables) {
  return std::make_unique<TreeWriter>(file, tables);
}

std::unique_ptr<EventReader> makeTreeReader(TFile& file, const std::vector<StoredTable>& tables) {
  return std::make_unique<TreeReader>(file, tables);
}

}  // namespace pixreco::root
