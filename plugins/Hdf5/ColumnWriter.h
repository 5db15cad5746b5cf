// A column is stored in chunks of a fixed size, which take no notice of where events or batches end:
//
//     blocks of events   |  block 0  |     block 1     | block 2 |  block 3  |
//     chunks             |    chunk 0    |    chunk 1    |    chunk 2    | ...
//
// So the blocks first reserve their places, in order. Then each copies its pieces there, on any thread. The one that
// fills the last gap in a chunk also compresses that chunk and writes it.
#pragma once

#include <atomic>
#include <deque>

#include <pixreco/framework/OutputFormat.h>

#include "ChunkFilters.h"
#include "Layout.h"
#include "Library.h"

namespace pixreco::hdf5 {

class ColumnWriter;

struct Chunk {
  static constexpr std::size_t capacity = chunkBytes + filterOverheadBytes;

  ColumnWriter* column = nullptr;
  hsize_t firstRow = 0;
  std::atomic<std::size_t> piecesMissing = 0;
  std::size_t storedBytes = 0;  ///< after the filters
  std::unique_ptr<std::byte[]> buffer = std::make_unique_for_overwrite<std::byte[]>(capacity);
};

/// Values that are still to be copied into a chunk.
struct Piece {
  Chunk* chunk;
  std::size_t place;
  std::span<const std::byte> values;

  /// Copies them, and returns whether that has completed the chunk.
  bool copy() const;
};

/// Owns a file's chunks. They are used again, since fresh memory is slow to touch.
class ChunkPool {
 public:
  Chunk& take();
  void giveBack(Chunk& chunk);

 private:
  std::mutex mutex_;
  std::deque<Chunk> all_;
  std::vector<Chunk*> spare_;
};

/// A data set that grows a chunk at a time.
class ColumnWriter {
 public:
  ColumnWriter(hid_t group, StoredTable::Column description, int compression, ChunkPool& pool);

  /// Reserves the place of the next values, and adds to `pieces` what is still to be copied.
  void append(std::span<const std::byte> values, std::vector<Piece>& pieces);

  /// Applies the filters to a complete chunk. Any thread may call this.
  void encode(Chunk& chunk) const;

  /// Stores an encoded chunk. The chunks may come in any order. This needs the Lock.
  void write(Chunk& chunk);

  /// Stores the last chunk, after all others. This needs the Lock.
  void close();

 private:
  void beginChunk();
  void createDataSet(hsize_t chunkRows);
  void setLength(hsize_t rows);
  void store(Chunk& chunk);

  hid_t group_;
  StoredTable::Column description_;
  std::size_t width_;
  int compression_;
  ChunkPool& pool_;

  // Only append() changes these.
  Chunk* open_ = nullptr;
  std::size_t reservedBytes_ = 0;  // of the open chunk
  hsize_t chunksBegun_ = 0;

  // Only write() and close() change these.
  Handle dataSet_;
  hsize_t dataSetRows_ = 0;
};

}  // namespace pixreco::hdf5
