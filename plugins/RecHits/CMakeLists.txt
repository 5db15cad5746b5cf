set(cudaHeaders "")
if(PIXRECO_WITH_CUDA)
  set(cudaHeaders PixelRecHitGPUKernel.h)
endif()
pixreco_library(RecHits
  HEADERS PixelRecHitCPU.h ${cudaHeaders}
  SOURCES src/HostCentres.cc src/HostHits.cc
  CUDA_SOURCES src/GpuHits.cu src/PixelRecHitGPUKernel.cc
  USES pixreco::Algorithm pixreco::Conditions
  PRIVATE pixrecoVectorCode)

set_target_properties(pixrecoRecHits PROPERTIES UNITY_BUILD OFF) # Highway includes each file several times

pixreco_builtin_plugin(RecHits modules/RecHits.cc modules/StoredGeometry.cc USES pixreco::RecHits)
