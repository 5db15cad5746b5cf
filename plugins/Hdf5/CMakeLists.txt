pixreco_builtin_plugin(Hdf5 ON_DEMAND Hdf5File.cc Hdf5Reader.cc Hdf5Writer.cc Library.cc USES HDF5::HDF5)
