// A column is stored in chunks of a fixed size, which take no notice of where events or batches end:
//
//     blocks of events   |  block 0  |     block 1     | block 2 |  block 3  |
//     chunks             |    chunk 0    |    chunk 1    |    chunk 2    | ...
//
// So the blocks first reserve their places, in order. Then each copies its pieces there, on any thread. The one that
// fills the last gap in a chunk also compresses that chunk and writes it.
#pragma once

#include <atomic>
#include <cstring>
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

  /// The same for one value, which is copied at once.
  template <class T>
  void appendValue(T value, std::vector<Piece>& pieces) {
    static_assert(sizeof value <= copiedAtOnceBytes);
    const bool leavesChunkOpen = open_ != nullptr && reservedBytes_ + sizeof value < chunkBytes;
    if (!leavesChunkOpen) {
      append(std::as_bytes(std::span(&value, 1)), pieces);
      return;
    }
    // This is what append() would do. It is faster, which matters with millions of tiny events.
    std::memcpy(&open_->buffer[reservedBytes_], &value, sizeof value);
    reservedBytes_ += sizeof value;
  }

  /// Applies the filters to a complete chunk. Any thread may call this.
  void encode(Chunk& chunk) const;

  /// Stores an encoded chunk. The chunks may come in any order. This needs the Lock.
  void write(Chunk& chunk);

  /// Stores the last chunk, after all others. This needs the Lock.
  void close();

 private:
  /// To copy so few bytes is quicker than to leave them to another thread.
  static constexpr std::size_t copiedAtOnceBytes = 256;

  void beginChunk();
  void createDataSet(hsize_t chunkRows);
  void store(Chunk& chunk, hsize_t rows);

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
