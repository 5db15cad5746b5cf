set(cudaHeaders "")
if(PIXRECO_WITH_CUDA)
  set(cudaHeaders SiPixelRawToClusterGPUKernel.h)
endif()
pixreco_library(RawToCluster
  HEADERS ClusterOptions.h SiPixelClusterThresholds.h SiPixelRawToClusterCPU.h ${cudaHeaders}
  SOURCES src/ClusterOptions.cc src/Settings.cc src/cpu/Clusterizer.cc src/cpu/PlainClusterizer.cc
          src/cpu/SiPixelRawToClusterCPU.cc src/cpu/Unpack.cc
  CUDA_SOURCES src/gpu/Calibrate.cu src/gpu/Clusterizer.cu src/gpu/ModuleLists.cu
               src/gpu/SiPixelRawToClusterGPUKernel.cc src/gpu/Unpack.cu
  USES pixreco::Conditions
  PRIVATE pixrecoVectorCode)

set_target_properties(pixrecoRawToCluster PROPERTIES UNITY_BUILD OFF) # Highway includes each file several times

pixreco_builtin_plugin(RawToCluster modules/DigiToCluster.cc modules/MaskEntries.cc modules/Masks.cc
                       modules/MorphingRegion.cc modules/Planes.cc modules/RawToCluster.cc modules/Recluster.cc USES
                       pixreco::RawToCluster)
