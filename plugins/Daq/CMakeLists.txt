pixreco_builtin_plugin(Daq DaqFile.cc DaqWriter.cc USES PkgConfig::ISAL)
