#pragma once

#include <stdexcept>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/table/DeviceTable.h>

namespace pixreco {

namespace pixelgpudetails {
class SiPixelRawToClusterGPUKernel;
}

/// One event's digis on the GPU, under CMSSW's names.
class SiPixelDigisCUDA {
 public:
  /// A module gets the same type for one event of a batch, so one kernel serves both.
  using DeviceConstView = View<const Digis>;

  SiPixelDigisCUDA() = default;
  SiPixelDigisCUDA(std::size_t maxFedWords, cudaStream_t stream) : table_(maxFedWords, stream), nModules_(1) {
    nModules_[0] = 0;
  }

  std::uint32_t nDigis() const { return nModules_.size() > 0 ? nDigis_ : 0; }
  /// Valid once the stream has been synchronised.
  std::uint32_t nModules() const { return nModules_.size() > 0 ? nModules_[0] : 0; }

  /// Throws std::length_error if there is no room for that many digis.
  void setNModulesDigis(std::uint32_t nModules, std::uint32_t nDigis) {
    if (nDigis > table_.rows()) throw std::length_error("SiPixelDigisCUDA: more digis than maxFedWords");
    if (nModules_.size() == 0) nModules_ = PinnedArray<std::uint32_t>(1);
    nModules_[0] = nModules;
    nDigis_ = nDigis;
  }

  // These are device pointers.
  std::uint16_t* xx() { return table_.view().xx().data(); }
  std::uint16_t* yy() { return table_.view().yy().data(); }
  std::uint16_t* adc() { return table_.view().adc().data(); }
  std::uint16_t* moduleInd() { return table_.view().moduleInd().data(); }
  std::int32_t* clus() { return table_.view().clus().data(); }
  std::uint32_t* pdigi() { return table_.view().pdigi().data(); }
  std::uint32_t* rawIdArr() { return table_.view().rawIdArr().data(); }
  const std::uint16_t* xx() const { return view().xx().data(); }
  const std::uint16_t* yy() const { return view().yy().data(); }
  const std::uint16_t* adc() const { return view().adc().data(); }
  const std::uint16_t* moduleInd() const { return view().moduleInd().data(); }
  const std::int32_t* clus() const { return view().clus().data(); }
  const std::uint32_t* pdigi() const { return view().pdigi().data(); }
  const std::uint32_t* rawIdArr() const { return view().rawIdArr().data(); }

  PinnedArray<std::uint16_t> adcToHostAsync(cudaStream_t stream) const { return {adc(), nDigis(), stream}; }
  PinnedArray<std::int32_t> clusToHostAsync(cudaStream_t stream) const { return {clus(), nDigis(), stream}; }
  PinnedArray<std::uint32_t> pdigiToHostAsync(cudaStream_t stream) const { return {pdigi(), nDigis(), stream}; }
  PinnedArray<std::uint32_t> rawIdArrToHostAsync(cudaStream_t stream) const { return {rawIdArr(), nDigis(), stream}; }
  /// Copies all columns.
  PinnedTable<Digis> toHostAsync(cudaStream_t stream) const { return {view(), stream}; }

  DeviceConstView view() const { return table_.view().slice(0, nDigis()); }

 private:
  friend class pixelgpudetails::SiPixelRawToClusterGPUKernel;

  DeviceTable<Digis> table_;
  PinnedArray<std::uint32_t> nModules_;  // It is empty in an object that was default-constructed or moved from.
  std::uint32_t nDigis_ = 0;
};

}  // namespace pixreco
