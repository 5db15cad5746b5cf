add_subdirectory(table)
add_subdirectory(algorithm)

pixreco_library(DataFormats
  HEADERS Clusters.h DetSets.h Digis.h FedErrors.h Hits.h IndexedHits.h RawData.h Region.h SimHits.h Tracks.h Truth.h
          TruthLinks.h Vertices.h cmssw/SiPixelClustersCUDA.h cmssw/SiPixelDigisCUDA.h cmssw/TrackingRecHit2DGPU.h
  SOURCES src/RawData.cc
  USES pixreco::Table)
