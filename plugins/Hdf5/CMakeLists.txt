pixreco_builtin_plugin(Hdf5 ON_DEMAND
  Attributes.cc ChunkFilters.cc ColumnReader.cc ColumnWriter.cc Deflate.cc Filters.cc Hdf5File.cc Hdf5Reader.cc
  Hdf5Writer.cc Histograms.cc Library.cc Records.cc
  USES HDF5::HDF5 PkgConfig::ISAL ZLIB::ZLIB)
