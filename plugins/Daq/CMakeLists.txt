pixreco_builtin_plugin(Daq DaqFile.cc DaqWriter.cc EventWalker.cc Payload.cc USES PkgConfig::ISAL Threads::Threads)
