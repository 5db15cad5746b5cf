# Headers that have moved since a release. Each old path stays valid, as a generated header that includes the new one.

# pixreco_forward_headers(LIBRARY OLD_FOLDER NEW_FOLDER HEADER...)
function(pixreco_forward_headers library oldFolder newFolder)
  foreach(header IN LISTS ARGN)
    set(oldPath ${PROJECT_BINARY_DIR}/include/${library}/pixreco/${oldFolder}/${header})
    if(IS_SYMLINK ${oldPath}) # A build folder from before the move has a link to the source here.
      file(REMOVE ${oldPath})
    endif()
    file(CONFIGURE OUTPUT ${oldPath} CONTENT
         "// This header has moved.\n#pragma once\n\n#include <pixreco/${newFolder}/${header}>\n")
    cmake_path(GET header PARENT_PATH subfolder)
    install(FILES ${oldPath} DESTINATION include/pixreco/${oldFolder}/${subfolder})
  endforeach()
endfunction()

pixreco_forward_headers(Conditions conditions io InputFile.h TextTable.h)
pixreco_forward_headers(Table DataFormats DataFormats/table
  AnyTable.h BatchView.h DeviceTable.h HostDevice.h HostTable.h Placement.cuh Table.h detail/Columns.h detail/TableCopy.h)
pixreco_forward_headers(DataFormats DataFormats DataFormats/cmssw
  SiPixelClustersCUDA.h SiPixelDigisCUDA.h TrackingRecHit2DGPU.h)
