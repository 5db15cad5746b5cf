# A test program replaces these functions by its own, so they must not be inlined into their callers.
set_source_files_properties(NoSelection.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
pixreco_framework_layer(batch
  SOURCES ArenaPool.cc BatchData.cc DeviceProducts.cc Event.cc HostProducts.cc SmallEvents.cc Transfers.cc
  CUDA_SOURCES Selection.cu
  NO_CUDA_SOURCES NoSelection.cc
  ABOVE graph)
