// What DigiFile needs of HDF5. It is an interface, so that the HDF5 plugin is loaded only for a file that needs it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace pixreco {

/// A file with tables of records. Every error is a std::runtime_error that names the file.
class RecordFile {
 public:
  struct Table {
    std::string name;  ///< with its groups, such as /Hits
    std::vector<std::string> columns;
    std::uint64_t records;
  };

  virtual ~RecordFile() = default;

  virtual std::vector<Table> tables() const = 0;

  /// Says what read() is to give: some of the table's columns, by their indices.
  virtual void choose(const Table& table, const std::vector<std::size_t>& columns) = 0;

  /// Gives the chosen columns of one record after another. A long double holds any value of any of them exactly.
  virtual void read(std::uint64_t firstRecord, std::span<long double> values) const = 0;
};

/// The HDF5 plugin has this function.
extern "C" [[gnu::visibility("default")]] void pixrecoOpenRecordFile(const std::filesystem::path& path,
                                                                     std::unique_ptr<RecordFile>& file);

}  // namespace pixreco
