#pragma once

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/table/DeviceTable.h>

namespace pixreco {

namespace pixelgpudetails {
class SiPixelRawToClusterGPUKernel;
}

/// One event's clusters on the GPU, under CMSSW's names. The pointers are device pointers.
class SiPixelClustersCUDA {
 public:
  /// Valid once the stream has been synchronised.
  std::uint32_t nClusters() const { return clusters_.rows(); }

  /// By module index: the number of its clusters.
  const std::uint32_t* clusInModule() const { return modules_.view().clusInModule().data(); }
  /// By module index: where its clusters begin. One more entry holds the total.
  const std::uint32_t* clusModuleStart() const { return modules_.view().clusModuleStart().data(); }

  /// The nModules modules that have pixels, ascending.
  const std::uint32_t* moduleId() const { return words(moduleId_); }
  /// Where each of those begins in digiIndex. One more entry holds the end.
  const std::uint32_t* moduleStart() const { return words(moduleStart_); }
  /// The rows of the digis that passed calibration, module by module, in no fixed order within a module.
  const std::uint32_t* digiIndex() const { return words(digiIndex_); }

  /// The number of modules in the detector, with or without pixels.
  std::uint32_t detectorModules() const { return modules_.rows() > 0 ? modules_.rows() - 1 : 0; }

  const DeviceTable<Clusters>& table() const { return clusters_; }

 private:
  friend class pixelgpudetails::SiPixelRawToClusterGPUKernel;

  static std::uint32_t* words(const Buffer& buffer) { return reinterpret_cast<std::uint32_t*>(buffer.data()); }

  DeviceTable<Clusters> clusters_;
  DeviceTable<ModuleClusters> modules_;
  Buffer moduleId_;
  Buffer moduleStart_;
  Buffer digiIndex_;
};

}  // namespace pixreco
