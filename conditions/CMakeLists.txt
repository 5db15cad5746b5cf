pixreco_library(Conditions
  HEADERS BeamSpot.h Cabling.h Gains.h Geometry.h GeometryTable.h IdealDetector.h InputFile.h Phase1.h
          StandaloneFiles.h TextTable.h detail/ChipLookup.h
  SOURCES src/Cabling.cc src/Gains.cc src/Geometry.cc src/GeometryTable.cc src/IdealGeometry.cc src/IdealReadout.cc
          src/InputFile.cc src/StandaloneReaders.cc src/StandaloneWriters.cc src/TextTable.cc
  USES pixreco::DataFormats
  PRIVATE Boost::headers)
