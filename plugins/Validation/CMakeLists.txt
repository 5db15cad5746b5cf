pixreco_builtin_plugin(Validation Checksum.cu CompareTables.cc CountValidator.cc RowCounter.cc SameEveryPass.cc)
