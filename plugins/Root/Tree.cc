#include <TFile.h>
#include <TLeaf.h>
#include <TTree.h>
#include <fmt/format.h>

#include <bit>
#include <cctype>
#include <cstring>
#include <deque>
#include <limits>

#include "RootFormat.h"

namespace pixreco::root {
namespace {

/// Beside the values, each branch keeps offsets and spare room for every event of a cluster.
constexpr Long64_t clusterEvents = 10'000;

/// The letter for a type in ROOT's description of a leaf.
char letterOf(ColumnType type) {
  const ColumnTraits& traits = traitsOf(type);
  if (traits.kind == NumberKind::Boolean) return 'O';
  if (traits.kind == NumberKind::FloatingPoint) return traits.width == sizeof(float) ? 'F' : 'D';
  const std::string_view for1248Bytes = traits.kind == NumberKind::Signed ? "BSIL" : "bsil";
  return for1248Bytes[std::countr_zero(traits.width)];
}

class TreeWriter : public EventWriter {
 public:
  TreeWriter(TFile& file, const std::vector<StoredTable>& tables)
      : tree_(treeName, "pixreco's output tables", /*split level*/ 99, &file) {
    tree_.SetAutoSave(0);
    tree_.SetMaxTreeSize(std::numeric_limits<Long64_t>::max());  // Otherwise ROOT would go on in a file of its choice.
    tree_.Branch("run", &event_.id.run, "run/i");
    tree_.Branch("luminosityBlock", &event_.id.luminosityBlock, "luminosityBlock/i");
    tree_.Branch("event", &event_.id.event, "event/l");
    tree_.Branch("position", &event_.position, "position/l");
    for (const StoredTable& table : tables) addTable(table);
  }

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    event_ = event;
    for (std::size_t table = 0; table < tables.size(); ++table) {
      TableBranches& branches = tables_[table];
      branches.rows = static_cast<Int_t>(tables[table].rows());
      for (std::size_t column = 0; column < branches.columns.size(); ++column) {
        const std::span<const std::byte> values = tables[table].bytes(column);
        void* address = values.empty() ? static_cast<void*>(&nothing_) : const_cast<std::byte*>(values.data());
        branches.columns[column]->SetAddress(address);
      }
    }
    if (tree_.Fill() < 0) throw std::runtime_error("the tree could not be filled");

    // By itself ROOT sizes clusters by their compressed bytes, which says too little about the memory for tiny events.
    const bool clusterSizeIsChosen = tree_.GetAutoFlush() > 0;
    const bool clusterIsFull = tree_.GetTotBytes() >= Long64_t{clusterBytes} || tree_.GetEntries() >= clusterEvents;
    if (!clusterSizeIsChosen && clusterIsFull) tree_.SetAutoFlush(tree_.GetEntries() + 1);
  }

  void close() override {
    const TDirectory::TContext inItsFile(tree_.GetDirectory());
    if (tree_.Write() <= 0) throw std::runtime_error("the tree could not be written");
  }

 private:
  struct TableBranches {
    Int_t rows = 0;
    std::vector<TBranch*> columns;
  };

  void addTable(const StoredTable& table) {
    TableBranches& branches = tables_.emplace_back();
    const std::string count = countName(table);
    tree_.Branch(count.c_str(), &branches.rows, (count + "/I").c_str());
    for (const ColumnInfo& column : table.info().columns) {
      const std::string name = branchName(table, column);
      const std::string leaf = fmt::format("{}[{}]/{}", name, count, letterOf(column.type));
      TBranch* branch = tree_.Branch(name.c_str(), static_cast<void*>(&nothing_), leaf.c_str());
      branch->SetTitle(titleOf(column).c_str());
      branches.columns.push_back(branch);
    }
  }

  TTree tree_;
  StoredEvent event_;
  std::deque<TableBranches> tables_;
  double nothing_ = 0;  // An empty column points here, since ROOT would allocate for a null address.
};

class TreeReader : public EventReader {
 public:
  TreeReader(TFile& file, const std::vector<StoredTable>& tables) : tree_(file.Get<TTree>(treeName)) {
    if (tree_ == nullptr) throw std::runtime_error("its tree cannot be read");
    run_ = findLeaf("run", ColumnType::UInt32);
    block_ = findLeaf("luminosityBlock", ColumnType::UInt32);
    event_ = findLeaf("event", ColumnType::UInt64);
    position_ = findLeaf("position", ColumnType::UInt64);
    for (const StoredTable& table : tables) {
      TableLeaves& leaves = tables_.emplace_back();
      leaves.rows = findLeaf(countName(table), ColumnType::Int32);
      for (const ColumnInfo& column : table.info().columns)
        leaves.columns.push_back(findLeaf(branchName(table, column), column.type));
    }
  }

  std::size_t countEvents() const override { return tree_->GetEntries(); }

  StoredEvent eventAt(std::size_t index) override {
    const EventId id{scalar<std::uint32_t>(*run_, index), scalar<std::uint32_t>(*block_, index),
                     scalar<std::uint64_t>(*event_, index)};
    return {id, scalar<std::uint64_t>(*position_, index)};
  }

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override {
    const TableLeaves& leaves = tables_[table];
    const auto count = scalar<std::int32_t>(*leaves.rows, event);
    // ROOT has sized its buffers for the maximum.
    if (count < 0 || count > leaves.rows->GetMaximum())
      throw std::runtime_error(fmt::format("{} claims {} rows in entry {}", leaves.rows->GetName(), count, event));
    if (count == 0) return;

    rows.resize(count);
    for (std::size_t i = 0; i < leaves.columns.size(); ++i) {
      copy(*leaves.columns[i], event, rows.bytes(i));
      if (rows.view().info().columns[i].type != ColumnType::Bool) continue;
      // A file may hold any byte, but a bool must be 0 or 1.
      for (std::byte& value : rows.bytes(i)) value = static_cast<std::byte>(value != std::byte{0});
    }
  }

 private:
  struct TableLeaves {
    TLeaf* rows = nullptr;
    std::vector<TLeaf*> columns;
  };

  TLeaf* findLeaf(const std::string& name, ColumnType type) const {
    TLeaf* leaf = tree_->GetLeaf(name.c_str());
    if (leaf == nullptr) throw std::runtime_error(fmt::format("it has no branch {}", name));
    // The classes are called TLeafI, TLeafF and so on, by the letter of the signed type.
    const std::string expectedClass = fmt::format("TLeaf{:c}", std::toupper(letterOf(type)));
    if (leaf->ClassName() != expectedClass)
      throw std::runtime_error(fmt::format("the type of the branch {} is not {}", name, nameOf(type)));
    return leaf;
  }

  /// The values come through ROOT's own buffer, whose size it knows.
  static void copy(TLeaf& leaf, std::size_t entry, std::span<std::byte> target) {
    const bool wasRead = leaf.GetBranch()->GetEntry(static_cast<Long64_t>(entry)) > 0;
    if (!wasRead || static_cast<std::size_t>(leaf.GetLen()) * leaf.GetLenType() != target.size())
      throw std::runtime_error(fmt::format("entry {} of the branch {} cannot be read", entry, leaf.GetName()));
    std::memcpy(target.data(), leaf.GetValuePointer(), target.size());
  }

  template <class T>
  static T scalar(TLeaf& leaf, std::size_t entry) {
    T value{};
    copy(leaf, entry, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  TTree* tree_;  // The file owns it, and it owns the leaves.
  TLeaf* run_ = nullptr;
  TLeaf* block_ = nullptr;
  TLeaf* event_ = nullptr;
  TLeaf* position_ = nullptr;
  std::vector<TableLeaves> tables_;
};

}  // namespace

std::unique_ptr<EventWriter> makeTreeWriter(TFile& file, const std::vector<StoredTable>& tables) {
  return std::make_unique<TreeWriter>(file, tables);
}

std::unique_ptr<EventReader> makeTreeReader(TFile& file, const std::vector<StoredTable>& tables) {
  return std::make_unique<TreeReader>(file, tables);
}

}  // namespace pixreco::root
