# The table template knows nothing about pixels, and is all that the framework may use.
pixreco_library(Table
  HEADERS AnyTable.h BatchView.h DeviceTable.h HostDevice.h HostTable.h Placement.cuh Table.h detail/Columns.h
          detail/TableCopy.h
  SOURCES src/AnyTable.cc src/HostTable.cc src/TableCopy.cc
  USES pixreco::CUDAUtilities)

pixreco_library(DataFormats
  HEADERS Clusters.h DetSets.h Digis.h FedErrors.h Hits.h RawData.h Region.h SiPixelClustersCUDA.h SiPixelDigisCUDA.h
          SimHits.h TrackingRecHit2DGPU.h
  SOURCES src/RawData.cc
  USES pixreco::Table)
