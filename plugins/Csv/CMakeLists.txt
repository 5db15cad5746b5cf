pixreco_builtin_plugin(Csv
  CsvFormat.cc CsvReader.cc CsvText.cc CsvWriter.cc OutputEvents.cc OutputFolder.cc PlainEvents.cc TableFile.cc)
