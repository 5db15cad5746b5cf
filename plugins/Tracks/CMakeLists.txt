pixreco_library(Tracks
  HEADERS TrackFinder.h TrackOptions.h VertexFinder.h
  SOURCES src/CheckOptions.cc src/TrackingSetup.cc src/cpu/Connections.cc src/cpu/Continuations.cc
          src/cpu/Doublets.cc src/cpu/Finders.cc src/cpu/Fishbone.cc src/cpu/Fit.cc src/cpu/SortHits.cc
  CUDA_SOURCES src/gpu/Connections.cu src/gpu/Doublets.cu src/gpu/Finders.cu src/gpu/Fishbone.cu src/gpu/SortHits.cu
  USES pixreco::Algorithm pixreco::Conditions
  PRIVATE pixrecoVectorCode)

set_target_properties(pixrecoTracks PROPERTIES UNITY_BUILD OFF) # Highway includes each file several times

pixreco_builtin_plugin(Tracks modules/PixelTracks.cc modules/PixelVertices.cc modules/TrackCountValidator.cc
                       modules/TrackSettings.cc modules/residuals/TrackResiduals.cc modules/residuals/UnbiasedFit.cc
                       USES pixreco::Tracks)
