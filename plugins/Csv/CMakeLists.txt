pixreco_builtin_plugin(Csv CsvFormat.cc CsvReader.cc CsvWriter.cc)
