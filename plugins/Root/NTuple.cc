#include <ROOT/RNTuple.hxx>
#include <ROOT/RNTupleModel.hxx>
#include <ROOT/RNTupleReader.hxx>
#include <ROOT/RNTupleWriter.hxx>
#include <TFile.h>

#include <algorithm>
#include <functional>

#include "RootFormat.h"

namespace pixreco::root {
namespace {

class NTupleWriter : public EventWriter {
 public:
  NTupleWriter(TFile& file, const std::vector<StoredTable>& tables) {
    auto model = ROOT::RNTupleModel::Create();
    run_ = model->MakeField<std::uint32_t>("run");
    block_ = model->MakeField<std::uint32_t>("luminosityBlock");
    event_ = model->MakeField<std::uint64_t>("event");
    position_ = model->MakeField<std::uint64_t>("position");
    for (const StoredTable& table : tables) {
      rows_.push_back(model->MakeField<std::int32_t>(countName(table)));
      for (const ColumnInfo& column : table.info().columns) {
        visitType(column.type, [&]<class T>(T) {
          fields_.push_back(model->MakeField<std::vector<T>>(branchName(table, column), titleOf(column)));
        });
      }
    }
    ROOT::RNTupleWriteOptions options;
    options.SetCompression(file.GetCompressionSettings());
    options.SetApproxZippedClusterSize(clusterBytes);
    options.SetMaxUnzippedClusterSize(clusterBytes);
    writer_ = ROOT::RNTupleWriter::Append(std::move(model), treeName, file, options);
  }

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    *run_ = event.id.run;
    *block_ = event.id.luminosityBlock;
    *event_ = event.id.event;
    *position_ = event.position;
    auto field = fields_.begin();
    for (std::size_t table = 0; table < tables.size(); ++table) {
      *rows_[table] = static_cast<std::int32_t>(tables[table].rows());
      for (std::size_t column = 0; column < tables[table].info().columns.size(); ++column) {
        tables[table].visit(column, [&]<class T>(std::span<const T> values) {
          static_cast<std::vector<T>*>(field->get())->assign(values.begin(), values.end());
        });
        ++field;
      }
    }
    writer_->Fill();
  }

  void close() override { writer_->CommitDataset(); }

 private:
  std::shared_ptr<std::uint32_t> run_, block_;
  std::shared_ptr<std::uint64_t> event_, position_;
  std::vector<std::shared_ptr<std::int32_t>> rows_;
  std::vector<std::shared_ptr<void>> fields_;  // each a vector of its column's type
  std::unique_ptr<ROOT::RNTupleWriter> writer_;
};

std::unique_ptr<ROOT::RNTupleReader> openNTuple(TFile& file) {
  const std::unique_ptr<ROOT::RNTuple> anchor(file.Get<ROOT::RNTuple>(treeName));
  if (!anchor) throw std::runtime_error("its RNTuple cannot be read");
  return ROOT::RNTupleReader::Open(*anchor);
}

class NTupleReader : public EventReader {
 public:
  NTupleReader(TFile& file, const std::vector<StoredTable>& tables)
      : reader_(openNTuple(file)),
        run_(reader_->GetView<std::uint32_t>("run")),
        block_(reader_->GetView<std::uint32_t>("luminosityBlock")),
        event_(reader_->GetView<std::uint64_t>("event")),
        position_(reader_->GetView<std::uint64_t>("position")) {
    for (const StoredTable& table : tables) {
      std::vector<Copy>& copies = copies_.emplace_back();
      const std::span<const ColumnInfo> columns = table.info().columns;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::string name = branchName(table, columns[i]);
        copies.push_back(visitType(columns[i].type, [&]<class T>(T) { return copyOf<T>(name, i); }));
      }
    }
  }

  std::size_t countEvents() const override { return reader_->GetNEntries(); }

  StoredEvent eventAt(std::size_t index) override {
    return {{run_(index), block_(index), event_(index)}, position_(index)};
  }

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override {
    for (const Copy& copy : copies_[table]) copy(event, rows);
  }

 private:
  /// Copies one column of an event. The first column also sets the number of rows.
  using Copy = std::function<void(std::size_t event, AnyTableBuilder rows)>;

  template <class T>
  Copy copyOf(const std::string& name, std::size_t column) {
    const auto view = std::make_shared<ROOT::RNTupleView<std::vector<T>>>(reader_->GetView<std::vector<T>>(name));
    return [=](std::size_t event, AnyTableBuilder rows) {
      const std::vector<T>& values = (*view)(event);
      if (column == 0) rows.resize(values.size());
      if (values.size() != rows.view().rows())
        throw std::runtime_error(name + " differs in length from the other columns");
      std::ranges::copy(values, reinterpret_cast<T*>(rows.bytes(column).data()));
    };
  }

  std::unique_ptr<ROOT::RNTupleReader> reader_;
  ROOT::RNTupleView<std::uint32_t> run_, block_;
  ROOT::RNTupleView<std::uint64_t> event_, position_;
  std::vector<std::vector<Copy>> copies_;  // by table and column
};

}  // namespace

std::unique_ptr<EventWriter> makeNTupleWriter(TFile& file, const std::vector<StoredTable>& tables) {
  return std::make_unique<NTupleWriter>(file, tables);
}

std::unique_ptr<EventReader> makeNTupleReader(TFile& file, const std::vector<StoredTable>& tables) {
  return std::make_unique<NTupleReader>(file, tables);
}

}  // namespace pixreco::root
