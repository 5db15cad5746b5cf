# pixreco_unite_cuda_sources(TARGET)
#
# In a unity build, compiles the target's .cu files as one. CMake does that only from version 3.31 on. It pays, because
# nvcc reads the headers of each file five times, which takes longer than compiling its kernels.
function(pixreco_unite_cuda_sources target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  list(LENGTH sources count)
  if(NOT CMAKE_UNITY_BUILD OR NOT PIXRECO_WITH_CUDA OR count LESS 2)
    return()
  endif()

  set(includeLines "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    string(APPEND includeLines "#include \"${source}\"\n")
  endforeach()
  set(united ${CMAKE_CURRENT_BINARY_DIR}/${target}_unity.cu)
  file(GENERATE OUTPUT ${united} CONTENT "${includeLines}")
  set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
  target_sources(${target} PRIVATE ${united})
endfunction()

# pixreco_library(NAME [FOLDER ...] HEADERS ... SOURCES ... [CUDA_SOURCES ...] [NO_CUDA_SOURCES ...] [USES ...]
#                 [PRIVATE ...])
#
# Makes the installed library pixreco::NAME. Its HEADERS appear as <pixreco/FOLDER/...> in an include directory of
# its own, so a target can include only the public headers of what it links. FOLDER is by default the name of
# the current source folder.
function(pixreco_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "HEADERS;SOURCES;CUDA_SOURCES;NO_CUDA_SOURCES;USES;PRIVATE")
  set(target pixreco${name})
  if(PIXRECO_WITH_CUDA)
    add_library(${target} SHARED ${arg_SOURCES} ${arg_CUDA_SOURCES})
  else()
    add_library(${target} SHARED ${arg_SOURCES} ${arg_NO_CUDA_SOURCES})
  endif()
  pixreco_unite_cuda_sources(${target})
  add_library(pixreco::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VISIBILITY_INLINES_HIDDEN ON)
  target_link_libraries(${target} PUBLIC pixrecoFlags ${arg_USES} PRIVATE fmt::fmt ${arg_PRIVATE})
  target_link_options(${target} PRIVATE LINKER:--as-needed)

  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  if(arg_FOLDER)
    set(folder ${arg_FOLDER})
  endif()
  set(includes ${PROJECT_BINARY_DIR}/include/${name})
  foreach(header IN LISTS arg_HEADERS)
    cmake_path(GET header PARENT_PATH subfolder)
    file(MAKE_DIRECTORY ${includes}/pixreco/${folder}/${subfolder})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${includes}/pixreco/${folder}/${header} SYMBOLIC)
    install(FILES ${header} DESTINATION include/pixreco/${folder}/${subfolder})
  endforeach()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${includes}> $<INSTALL_INTERFACE:include>)
  install(TARGETS ${target} EXPORT pixreco LIBRARY DESTINATION lib)
endfunction()

# pixreco_loaded_library(TARGET NAME FOLDER)
#
# Puts a library that the command loads as it runs at FOLDER/NAME.so, in the build folder and in an installation.
add_custom_target(pixrecoLoadedLibraries)
function(pixreco_loaded_library target name folder)
  file(RELATIVE_PATH toLibraries /${folder} /lib)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} INSTALL_RPATH $ORIGIN/${toLibraries}
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_dependencies(pixrecoLoadedLibraries ${target})
  install(TARGETS ${target} LIBRARY DESTINATION ${folder})
endfunction()
