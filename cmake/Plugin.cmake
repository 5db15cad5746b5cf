# pixreco_add_plugin(NAME SOURCE... [USES TARGET...])
#
# Makes the plugin library NAME.so. Without CUDA, .cu files are compiled as C++, so that one file can hold a module's
# host code and, under `#ifdef __CUDACC__`, its GPU code.
function(pixreco_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE pixreco::Framework pixreco::DataFormats pixreco::Conditions ${arg_USES})
  target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:--as-needed)
  # The same kernel symbol in two libraries can fail to launch without a message, so export nothing.
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
                                           CUDA_RUNTIME_LIBRARY Shared)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    list(FILTER arg_UNPARSED_ARGUMENTS INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${arg_UNPARSED_ARGUMENTS} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()
