# The table template knows nothing about pixels, and is all of DataFormats that the framework may use.
pixreco_library(Table FOLDER DataFormats/table
  HEADERS AnyTable.h BatchView.h DeviceTable.h HostDevice.h HostTable.h Placement.cuh Table.h detail/Columns.h
          detail/TableCopy.h
  SOURCES src/AnyTable.cc src/HostTable.cc src/TableCopy.cc
  USES pixreco::CUDAUtilities)
