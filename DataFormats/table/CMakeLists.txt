# The table template knows nothing about pixels, and is all of DataFormats that the framework may use.
pixreco_library(Table FOLDER DataFormats/table
  HEADERS AnyTable.h BatchView.h ColumnType.h DeviceTable.h HostDevice.h HostTable.h Placement.cuh Table.h
          detail/BoundsCheck.h detail/Columns.h detail/TableCopy.h
  SOURCES src/AnyTable.cc src/BoundsCheck.cc src/HostTable.cc src/TableCopy.cc
  USES pixreco::CUDAUtilities)

# A Debug build, of pixreco or of a plugin, checks every access to a table. The standard library checks the columns'
# spans and the conditions' vectors, but only on the host.
target_compile_definitions(pixrecoTable PUBLIC
  $<$<CONFIG:Debug>:PIXRECO_CHECK_BOUNDS>
  $<$<AND:$<CONFIG:Debug>,$<COMPILE_LANGUAGE:CXX>>:_GLIBCXX_ASSERTIONS>)
