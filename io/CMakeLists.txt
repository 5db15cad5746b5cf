# Reading files and text. It uses nothing else of pixreco.
pixreco_library(Io
  HEADERS InputFile.h TextTable.h detail/Numbers.h detail/TextLines.h
  SOURCES src/Fields.cc src/InputFile.cc src/Numbers.cc src/TextHeader.cc src/TextLines.cc src/TextTable.cc
          src/TextValues.cc
  PRIVATE Boost::headers)
