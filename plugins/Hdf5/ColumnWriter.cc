#include "ColumnWriter.h"

#include <algorithm>

#include "Attributes.h"

namespace pixreco::hdf5 {

bool Piece::copy() const {
  std::ranges::copy(values, &chunk->buffer[place]);
  const std::size_t stillMissing = --chunk->piecesMissing;
  return stillMissing == 0;
}

Chunk& ChunkPool::take() {
  const std::scoped_lock lock(mutex_);
  if (spare_.empty()) return all_.emplace_back();
  Chunk* chunk = spare_.back();
  spare_.pop_back();
  return *chunk;
}

void ChunkPool::giveBack(Chunk& chunk) {
  const std::scoped_lock lock(mutex_);
  spare_.push_back(&chunk);
}

ColumnWriter::ColumnWriter(hid_t group, StoredTable::Column description, int compression, ChunkPool& pool)
    : group_(group),
      description_(std::move(description)),
      width_(H5Tget_size(typeOf(description_.type))),
      compression_(compression),
      pool_(pool) {}

void ColumnWriter::beginChunk() {
  open_ = &pool_.take();
  open_->column = this;
  open_->firstRow = chunksBegun_ * (chunkBytes / width_);
  // The count must not reach 0 while more pieces can still be added. So it begins at 1, and append() adds an empty
  // piece that takes this 1 away once the chunk is fully reserved.
  open_->piecesMissing = 1;
  reservedBytes_ = 0;
  ++chunksBegun_;
}

void ColumnWriter::append(std::span<const std::byte> values, std::vector<Piece>& pieces) {
  while (!values.empty()) {
    if (open_ == nullptr) beginChunk();
    const std::span<const std::byte> fitting = values.first(std::min(values.size(), chunkBytes - reservedBytes_));
    ++open_->piecesMissing;
    pieces.push_back({open_, reservedBytes_, fitting});
    reservedBytes_ += fitting.size();
    values = values.subspan(fitting.size());

    if (reservedBytes_ == chunkBytes) {
      pieces.push_back({open_, chunkBytes, {}});
      open_ = nullptr;
    }
  }
}

void ColumnWriter::encode(Chunk& chunk) const {
  chunk.storedBytes = applyFilters({chunk.buffer.get(), Chunk::capacity}, chunkBytes, width_, compression_);
}

void ColumnWriter::write(Chunk& chunk) {
  const hsize_t chunkRows = chunkBytes / width_;
  if (!dataSet_.isOpen()) createDataSet(chunkRows);
  // Changing the length is slow, so it is doubled for now, and close() sets the true one.
  const hsize_t endRow = chunk.firstRow + chunkRows;
  if (endRow > dataSetRows_) setLength(2 * endRow);
  store(chunk);
}

void ColumnWriter::close() {
  const hsize_t lastRows = open_ != nullptr ? reservedBytes_ / width_ : 0;
  // A column that is shorter than a chunk gets a chunk of its own length, so that it is stored without padding.
  const bool isShort = !dataSet_.isOpen();
  if (isShort) createDataSet(std::max<hsize_t>(lastRows, 1));
  // This comes before the last chunk, which HDF5 would otherwise read and write again to cut it.
  const hsize_t fullChunks = chunksBegun_ - (open_ != nullptr ? 1 : 0);
  setLength(fullChunks * (chunkBytes / width_) + lastRows);

  if (open_ != nullptr) {
    const std::span<std::byte> buffer(open_->buffer.get(), Chunk::capacity);
    const std::size_t paddedBytes = isShort ? reservedBytes_ : chunkBytes;
    std::fill(&buffer[reservedBytes_], &buffer[paddedBytes], std::byte{0});
    open_->storedBytes = applyFilters(buffer, paddedBytes, width_, compression_);
    store(*open_);
    open_ = nullptr;
  }

  // The data set gets its name only now, so that the group lists the columns in the order of their declaration.
  checked(H5Olink(dataSet_, group_, description_.name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  dataSet_.close();
}

/// The filters that are declared here must be those of applyFilters, in the same order.
void ColumnWriter::createDataSet(hsize_t chunkRows) {
  const Handle creation = H5Pcreate(H5P_DATASET_CREATE);
  checked(H5Pset_chunk(creation, 1, &chunkRows));
  if (compression_ > 0) {
    checked(H5Pset_shuffle(creation));
    checked(H5Pset_deflate(creation, compression_));
  }
  checked(H5Pset_fletcher32(creation));

  const hsize_t unlimited = H5S_UNLIMITED;
  const Handle shape = H5Screate_simple(1, &dataSetRows_, &unlimited);
  dataSet_ = H5Dcreate_anon(group_, typeOf(description_.type), shape, creation, H5P_DEFAULT);
  setText(dataSet_, "unit", description_.unit);
  setText(dataSet_, "meaning", description_.meaning);
}

void ColumnWriter::setLength(hsize_t rows) {
  dataSetRows_ = rows;
  checked(H5Dset_extent(dataSet_, &dataSetRows_));
}

void ColumnWriter::store(Chunk& chunk) {
  constexpr std::uint32_t noFilterSkipped = 0;
  checked(
      H5Dwrite_chunk(dataSet_, H5P_DEFAULT, noFilterSkipped, &chunk.firstRow, chunk.storedBytes, chunk.buffer.get()));
  pool_.giveBack(chunk);
}

}  // namespace pixreco::hdf5
