pixreco_builtin_plugin(DataSet DataSetWriter.cc MappedBytes.cc RawFile.cc SkimmingReader.cc StandaloneConditions.cc
                       StreamingReader.cc TruthFile.cc USES Threads::Threads)
