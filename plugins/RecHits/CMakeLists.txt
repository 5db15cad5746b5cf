set(cudaHeaders "")
if(PIXRECO_WITH_CUDA)
  set(cudaHeaders PixelRecHitGPUKernel.h)
endif()
pixreco_library(RecHits
  HEADERS PixelRecHitCPU.h ${cudaHeaders}
  SOURCES src/HostHits.cc
  CUDA_SOURCES src/GpuHits.cu src/PixelRecHitGPUKernel.cc
  USES pixreco::Conditions
  PRIVATE pixrecoVectorCode)

pixreco_builtin_plugin(RecHits modules/RecHits.cc USES pixreco::RecHits)
