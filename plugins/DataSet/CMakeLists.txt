pixreco_builtin_plugin(DataSet DataSetWriter.cc RawFile.cc RawReader.cc StandaloneConditions.cc USES Threads::Threads)
