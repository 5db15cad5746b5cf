#pragma once

#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/Vertices.h>
#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>
#include <pixreco/DataFormats/algorithm/HostWorkspace.h>
#include <pixreco/DataFormats/table/DeviceTable.h>

namespace pixreco {

/// docs/tracking.md explains each, and the module PixelVertices has a parameter of the same name for each. Lengths
/// are in cm and momenta in GeV.
struct VertexOptions {
  // The tracks that take part.
  std::uint32_t minHits = 4;
  float minPt = 0.5F;

  // Clusters.
  float maxDistance = 0.07F;
  float maxDistanceChi2 = 9;
  float maxSeedError = 0.01F;
  std::uint32_t minDensity = 2;

  // The fits before and after the split.
  float firstMaxChi2 = 50;
  float finalMaxChi2 = 5000;

  // The split.
  std::uint32_t splitMinNdof = 4;
  float splitMinChi2 = 9;
  float splitMinSeparation = 4;
  std::uint32_t splitRounds = 20;
};

/// The results of a VertexFinder, or the places for them.
template <template <class> class Holder>
struct VertexTables {
  Holder<Vertices> vertices;
  Holder<Tracks> tracks;  ///< A copy of the input, with the column `vertex` filled in.
};

/// Groups tracks into vertices along the beam, with the same bits on the CPU and the GPU. It needs no framework, and
/// all threads may use one at once.
class VertexFinder {
 public:
  explicit VertexFinder(const VertexOptions& options = {}) : options_(options) {}

  VertexTables<HostTable> find(View<const Tracks> tracks) const;

  /// The same with memory that is kept from one event to the next. Call work.begin() before each event.
  void find(HostWorkspace& work, View<const Tracks> tracks, const VertexTables<TableBuilder>& results) const;

#if PIXRECO_WITH_CUDA
  /// Works on the caller's stream, and waits for the results.
  VertexTables<DeviceTable> find(const DeviceTable<Tracks>& tracks, cudaStream_t stream) const;

  /// Enqueues the work for a batch. The tracks are laid out like the input already, and the vertices are laid out here.
  void find(DeviceWorkspace& work, BatchView<const Tracks> tracks, const VertexTables<BatchView>& results) const;
#endif

 private:
  VertexOptions options_;
};

}  // namespace pixreco
