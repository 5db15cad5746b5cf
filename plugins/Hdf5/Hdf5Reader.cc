#include "Hdf5Reader.h"

#include <fmt/format.h>

#include <pixreco/io/InputFile.h>

namespace pixreco::hdf5 {
namespace {

constexpr std::uint64_t bestCompression = 1032;      // deflate's
constexpr std::uint64_t maxTableBytes = 4ULL << 30;  // in one event

/// Empty if it is not there.
std::string bytesOfAttribute(hid_t owner, const char* name) {
  if (checked(H5Aexists(owner, name)) == 0) return {};
  const Handle attribute = H5Aopen(owner, name, H5P_DEFAULT), type = H5Aget_type(attribute);
  const H5T_class_t kind = H5Tget_class(type);
  if ((kind != H5T_STRING && kind != H5T_INTEGER) || H5Tis_variable_str(type) > 0)
    throw std::runtime_error(fmt::format("the attribute {} has the wrong type", name));
  std::string bytes(H5Aget_storage_size(attribute), '\0');
  if (!bytes.empty()) checked(H5Aread(attribute, type, bytes.data()));
  return kind == H5T_STRING ? bytes.substr(0, bytes.find('\0')) : bytes;
}

}  // namespace

Hdf5Reader::Hdf5Reader(std::filesystem::path path) : path_(std::move(path)), fileBytes_(InputFile(path_).size()) {
  onFile(path_, "cannot be opened as HDF5", [&] {
    const Handle access = fileAccess(chunkBytes);
    checked(H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST));
    file_ = H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access);
  });
  onFile(path_, "this is no output of pixreco, or a damaged one", [&] {
    metadata.provenance = bytesOfAttribute(file_, "provenance");
    if (metadata.provenance.empty()) throw std::runtime_error("it has no attribute 'provenance'");
  });
  tables = metadata.readProvenance(path_);
  onFile(path_, "the file is damaged", [&] {
    metadata.state = bytesOfAttribute(Handle(H5Gopen2(file_, eventsGroup, H5P_DEFAULT)), "state");
    readEvents();
    for (const StoredTable& table : tables) openTable(table);
  });
}

Hdf5Reader::DataSet Hdf5Reader::openDataSet(const std::string& name, ColumnType type) const {
  const auto fail = [&](const std::string& cause) { throw std::runtime_error(fmt::format("{}: {}", name, cause)); };
  const hid_t opened = H5Dopen2(file_, name.c_str(), H5P_DEFAULT);
  if (opened < 0) fail(lastError());
  DataSet dataSet{name, opened, typeOf(type), 0};
  if (H5Tequal(Handle(H5Dget_type(opened)), dataSet.type) <= 0) fail(fmt::format("its type is not {}", nameOf(type)));
  const Handle space = H5Dget_space(opened);
  if (H5Sget_simple_extent_ndims(space) != 1) fail("it is not a list");
  checked(H5Sget_simple_extent_dims(space, &dataSet.rows, nullptr));
  if (dataSet.rows / bestCompression > fileBytes_ / H5Tget_size(dataSet.type))
    fail(fmt::format("it claims {} values, more than the file could hold", dataSet.rows));
  return dataSet;
}

template <class T>
std::vector<T> Hdf5Reader::readWhole(const std::string& name) const {
  const DataSet dataSet = openDataSet(name, detail::columnType<T>());
  std::vector<T> values(dataSet.rows);
  if (!values.empty() && H5Dread(dataSet.handle, dataSet.type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
    throw std::runtime_error(fmt::format("{}: {}", name, lastError()));
  return values;
}

void Hdf5Reader::readEvents() {
  const std::string group = std::string(eventsGroup) + '/';
  const auto runs = readWhole<std::uint32_t>(group + "run"),
             blocks = readWhole<std::uint32_t>(group + "luminosityBlock");
  const auto numbers = readWhole<std::uint64_t>(group + "event"),
             positions = readWhole<std::uint64_t>(group + "position");
  if (blocks.size() != runs.size() || numbers.size() != runs.size() || positions.size() != runs.size())
    throw std::runtime_error("the lists of the events' ids differ in length");
  for (std::size_t i = 0; i < runs.size(); ++i) events.push_back({{runs[i], blocks[i], numbers[i]}, positions[i]});
}

void Hdf5Reader::openTable(const StoredTable& table) {
  const std::string name = table.name() + '/' + offsetsName;
  const std::vector<std::int64_t>& offsets = offsets_.emplace_back(readWhole<std::int64_t>(name));
  if (offsets.size() != events.size() + 1 || offsets.front() != 0 || !std::ranges::is_sorted(offsets))
    throw std::runtime_error(fmt::format("{}: expected {} numbers that rise from 0", name, events.size() + 1));
  std::vector<DataSet>& columns = columns_.emplace_back();
  for (const ColumnInfo& column : table.info().columns) {
    const DataSet& dataSet =
        columns.emplace_back(openDataSet(table.name() + '/' + dataSetName(column.name), column.type));
    if (dataSet.rows != static_cast<hsize_t>(offsets.back()))
      throw std::runtime_error(
          fmt::format("{}: it has {} values, but the offsets end at {}", dataSet.name, dataSet.rows, offsets.back()));
  }
}

void Hdf5Reader::read(std::size_t event, std::size_t table, AnyTableBuilder rows) {
  const hsize_t first = offsets_[table][event], count = rowsIn(event, table);
  if (count == 0) return;
  const TableInfo& info = tables[table].info();
  if (count > maxTableBytes / info.rowBytes()) {
    throw std::runtime_error(fmt::format("{}: {} claims {} rows in one event; the limit is {} bytes", path_.string(),
                                         tables[table].name(), count, maxTableBytes));
  }
  rows.resize(count);
  for (std::size_t i = 0; i < info.columns.size(); ++i) {
    const DataSet& column = columns_[table][i];
    onFile(path_, column.name + " is damaged", [&] {
      const Handle place = H5Dget_space(column.handle);
      checked(H5Sselect_hyperslab(place, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
      checked(H5Dread(column.handle, column.type, Handle(H5Screate_simple(1, &count, nullptr)), place, H5P_DEFAULT,
                      rows.bytes(i).data()));
    });
    if (info.columns[i].type != ColumnType::Bool) continue;
    for (std::byte& value : rows.bytes(i)) value = static_cast<std::byte>(value != std::byte{0});
  }
}

}  // namespace pixreco::hdf5
