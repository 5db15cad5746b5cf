# Reading files and text. It uses nothing else of pixreco.
pixreco_library(Io
  HEADERS InputFile.h TextTable.h detail/MissingColumns.h detail/Numbers.h detail/PlainRows.h detail/ScratchFile.h
          detail/SortedList.h detail/TextLines.h
  SOURCES src/Fields.cc src/InputFile.cc src/MissingColumns.cc src/Numbers.cc src/PlainRows.cc src/ScratchFile.cc
          src/TextFile.cc src/TextHeader.cc src/TextLines.cc src/TextTable.cc src/TextValues.cc
  PRIVATE Boost::headers ZLIB::ZLIB)
