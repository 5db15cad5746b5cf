set(gpuSources "")
if(PIXRECO_WITH_CUDA)
  set(gpuSources GpuDetSets.cu)
endif()
pixreco_builtin_plugin(DigisFromSoA DigisFromSoA.cu HostCentres.cc HostDetSets.cc HostGroupWriter.cc ${gpuSources}
                       USES pixrecoVectorCode)

# Highway includes these files several times.
set_source_files_properties(HostCentres.cc HostGroupWriter.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
