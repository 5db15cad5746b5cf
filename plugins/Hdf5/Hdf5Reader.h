#pragma once

#include <pixreco/framework/OutputFormat.h>

#include "Library.h"

namespace pixreco::hdf5 {

constexpr std::size_t chunkBytes = 256 << 10;

/// Any number of threads may read at once; they take turns.
class Hdf5Reader : public TableReader {
 public:
  explicit Hdf5Reader(std::filesystem::path path);

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override;

  std::uint64_t rowsIn(std::size_t event, std::size_t table) const {
    return offsets_[table][event + 1] - offsets_[table][event];
  }

 private:
  struct DataSet {
    std::string name;
    Handle handle, type;
    hsize_t rows;
  };

  DataSet openDataSet(const std::string& name, ColumnType type) const;
  template <class T>
  std::vector<T> readWhole(const std::string& name) const;
  void readEvents();
  void openTable(const StoredTable& table);

  std::filesystem::path path_;
  std::uint64_t fileBytes_;
  Handle file_;
  std::vector<std::vector<DataSet>> columns_;
  std::vector<std::vector<std::int64_t>> offsets_;
};

}  // namespace pixreco::hdf5
