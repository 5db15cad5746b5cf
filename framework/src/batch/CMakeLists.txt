pixreco_framework_layer(batch
  SOURCES BatchData.cc Event.cc
  CUDA_SOURCES Selection.cu
  NO_CUDA_SOURCES NoSelection.cc
  ABOVE graph)
