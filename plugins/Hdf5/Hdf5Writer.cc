#include <deque>

#include <pixreco/framework/OutputFile.h>
#include <pixreco/framework/OutputFormat.h>

#include "Fletcher32.h"
#include "Hdf5Reader.h"

namespace pixreco::hdf5 {
namespace {

void setAttribute(hid_t owner, const char* name, hid_t type, hid_t space, const void* value) {
  Handle attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  checked(H5Awrite(attribute, type, value));
  attribute.close();
}

void setAttribute(hid_t owner, const char* name, hid_t type, const void* value) {
  setAttribute(owner, name, type, Handle(H5Screate(H5S_SCALAR)), value);
}

Handle textType(std::size_t length) {
  Handle type = H5Tcopy(H5T_C_S1);
  checked(H5Tset_size(type, length));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

/// h5py gives this as str.
void setText(hid_t owner, const char* name, const char* text) {
  setAttribute(owner, name, textType(H5T_VARIABLE), static_cast<const void*>(&text));
}

/// For text that we read back: that of variable length lies in a heap without checksums, which HDF5 trusts.
void setFixedText(hid_t owner, const char* name, const std::string& text) {
  setAttribute(owner, name, textType(text.size() + 1), text.c_str());
}

Handle makeGroup(hid_t file, const std::string& name) {
  const Handle creation = H5Pcreate(H5P_GROUP_CREATE);
  checked(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED));  // so that columns are listed as declared
  return H5Gcreate2(file, name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT);
}

/// A data set that grows a chunk at a time.
class Column {
 public:
  Column(hid_t group, StoredTable::Column description, int compression)
      : group_(group),
        description_(std::move(description)),
        type_(typeOf(description_.type)),
        width_(H5Tget_size(type_)),
        compression_(compression) {}

  void append(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const std::size_t taken = std::min(bytes.size(), chunkBytes - chunk_.size());
      chunk_.insert(chunk_.end(), bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(taken));
      bytes = bytes.subspan(taken);
      if (chunk_.size() == chunkBytes) flush();
    }
  }

  template <class T>
  void appendValue(const T& value) {
    append(std::as_bytes(std::span(&value, 1)));
  }

  void close() {
    flush();
    checked(
        H5Olink(dataSet_, group_, description_.name.c_str(), H5P_DEFAULT, H5P_DEFAULT));  // only now, to be in order
    dataSet_.close();
  }

 private:
  /// Only now, so that a short column gets a short chunk.
  void create(hsize_t chunkRows) {
    const hsize_t none = 0, unlimited = H5S_UNLIMITED;
    const Handle creation = H5Pcreate(H5P_DATASET_CREATE);
    checked(H5Pset_chunk(creation, 1, &chunkRows));
    if (compression_ > 0) {
      checked(H5Pset_shuffle(creation));
      checked(H5Pset_deflate(creation, compression_));
    }
    checked(H5Pset_fletcher32(creation));
    dataSet_ = H5Dcreate_anon(group_, type_, Handle(H5Screate_simple(1, &none, &unlimited)), creation, H5P_DEFAULT);
    setText(dataSet_, "unit", description_.unit.c_str());
    setText(dataSet_, "meaning", description_.meaning.c_str());
  }

  void flush() {
    const hsize_t rows = chunk_.size() / width_, first = rows_;
    if (!dataSet_.isOpen()) create(std::max<hsize_t>(rows, 1));
    if (rows == 0) return;
    checked(H5Dset_extent(dataSet_, &(rows_ += rows)));
    if (compression_ == 0 && chunk_.size() == chunkBytes) {  // HDF5's own filters would take most of the time
      const std::uint32_t checksum = fletcher32(chunk_);
      std::ranges::copy(std::as_bytes(std::span(&checksum, 1)), std::back_inserter(chunk_));
      checked(H5Dwrite_chunk(dataSet_, H5P_DEFAULT, 0, &first, chunk_.size(), chunk_.data()));
    } else {
      const Handle place = H5Dget_space(dataSet_);
      checked(H5Sselect_hyperslab(place, H5S_SELECT_SET, &first, nullptr, &rows, nullptr));
      checked(
          H5Dwrite(dataSet_, type_, Handle(H5Screate_simple(1, &rows, nullptr)), place, H5P_DEFAULT, chunk_.data()));
    }
    chunk_.clear();
  }

  hid_t group_;
  StoredTable::Column description_;
  Handle type_, dataSet_;
  std::size_t width_;
  int compression_;
  std::vector<std::byte> chunk_;
  hsize_t rows_ = 0;
};

class Hdf5Writer : public TableWriter {
 public:
  Hdf5Writer(const std::filesystem::path& path, const std::vector<StoredTable>& tables, const JobInfo& job,
             int compression)
      : path_(path), output_(path, job) {
    onFile(path_, "cannot write", [&] {
      const Handle creation = H5Pcreate(H5P_FILE_CREATE);
      checked(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED));
      file_ = H5Fcreate(output_.temporaryPath().c_str(), H5F_ACC_TRUNC, creation, fileAccess(0));
      const auto add = [&](StoredTable::Column column) -> Column& {
        return columns_.emplace_back(groups_.back(), std::move(column), compression);
      };
      groups_.push_back(makeGroup(file_, eventsGroup));
      add({"run", ColumnType::UInt32, "", "Run"});
      add({"luminosityBlock", ColumnType::UInt32, "", "Luminosity block"});
      add({"event", ColumnType::UInt64, "", "Event number"});
      add({"position", ColumnType::UInt64, "", "Events before it in the job"});
      for (const StoredTable& table : tables) {
        groups_.push_back(makeGroup(file_, table.name()));
        for (const ColumnInfo& column : table.info().columns)
          add({dataSetName(column.name), column.type, column.unit, column.meaning});
        add({offsetsName, ColumnType::Int64, "", "Where each event's rows begin, and then their number"})
            .appendValue(rows_.emplace_back(0));
      }
    });
  }

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    onFile(path_, "cannot write", [&] {
      auto column = columns_.begin();
      column++->appendValue(event.id.run);
      column++->appendValue(event.id.luminosityBlock);
      column++->appendValue(event.id.event);
      column++->appendValue(event.position);
      for (std::size_t table = 0; table < tables.size(); ++table) {
        for (std::size_t i = 0; i < tables[table].info().columns.size(); ++i) column++->append(tables[table].bytes(i));
        column++->appendValue(rows_[table] += tables[table].rows());
      }
    });
  }

  void close(const OutputMetadata& metadata) override {
    onFile(path_, "cannot write", [&] {
      for (Column& column : columns_) column.close();
      setFixedText(file_, "format", formatName);
      setAttribute(file_, "formatVersion", H5T_NATIVE_INT, &outputFormatVersion);
      setAttribute(file_, "complete", typeOf(ColumnType::Bool), &metadata.complete);
      setFixedText(file_, "provenance", metadata.provenance);
      if (const hsize_t bytes = metadata.state.size(); bytes > 0)
        setAttribute(groups_.front(), "state", H5T_NATIVE_UINT8, Handle(H5Screate_simple(1, &bytes, nullptr)),
                     metadata.state.data());
      for (Handle& group : groups_) group.close();
      checked(H5Fflush(file_, H5F_SCOPE_GLOBAL));
      file_.close();
    });
    output_.commit();
  }

 private:
  std::filesystem::path path_;
  OutputFile output_;
  Handle file_;
  std::vector<Handle> groups_;
  std::deque<Column> columns_;      // the events' ids, then each table's columns and offsets
  std::vector<std::int64_t> rows_;  // of each table, so far
};

}  // namespace

struct Hdf5Format : OutputFormat {
  static constexpr const char* suffixes[] = {".h5", ".hdf5"};

  Parameter<int> compression{this, "compression", 0, "Level of deflate compression; 0 for none", between(0, 9)};

  std::unique_ptr<TableWriter> create(const std::filesystem::path& path, const std::vector<StoredTable>& tables,
                                      const JobInfo& job) const override {
    return std::make_unique<Hdf5Writer>(path, tables, job, *compression);
  }
  std::unique_ptr<TableReader> open(const std::filesystem::path& path) const override {
    return std::make_unique<Hdf5Reader>(path);
  }
};
PIXRECO_MODULE(Hdf5Format, "An HDF5 file with a group for each output table and a data set for each column");

}  // namespace pixreco::hdf5
