pixreco_library(Conditions
  HEADERS BeamSpot.h Cabling.h DetectorIds.h Gains.h Geometry.h GeometryTable.h IdealDetector.h MagneticField.h Phase1.h
          Phase1Numbering.h StandaloneFiles.h detail/ChipLookup.h detail/GeometryLines.h detail/MaskedChannels.h
          detail/ModuleLookup.h
  SOURCES src/Cabling.cc src/DetectorIds.cc src/Gains.cc src/Geometry.cc src/GeometryLines.cc src/GeometryTable.cc
          src/IdealGeometry.cc src/IdealReadout.cc src/Phase1Numbering.cc src/StandaloneReaders.cc
          src/StandaloneWriters.cc
  USES pixreco::DataFormats pixreco::Io
  PRIVATE Boost::headers)
