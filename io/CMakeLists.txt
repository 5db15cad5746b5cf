# Reading files and text. It uses nothing else of pixreco.
pixreco_library(Io
  HEADERS InputFile.h TextTable.h detail/Numbers.h
  SOURCES src/InputFile.cc src/Numbers.cc src/TextTable.cc
  PRIVATE Boost::headers)
