# pixreco_add_plugin(NAME SOURCE... [USES TARGET...])
#
# Makes the plugin library NAME.so. Without CUDA, .cu files are compiled as C++, so that one file can hold a module's
# host code and, under `#ifdef __CUDACC__`, its GPU code.
macro(pixreco_add_plugin name)
  # Only a macro can enable a language, which a project that has fetched pixreco has not done for itself.
  if(PIXRECO_WITH_CUDA AND NOT CMAKE_CUDA_COMPILER_LOADED)
    enable_language(CUDA)
  endif()
  _pixreco_add_plugin(${name} ${ARGN})
endmacro()

function(_pixreco_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE pixreco::Framework pixreco::DataFormats pixreco::Conditions ${arg_USES})
  # A sanitizer's symbols are in the program, so with one a plugin must leave them undefined.
  if(NOT PIXRECO_SANITIZE)
    target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:--as-needed)
  endif()
  # The same kernel symbol in two libraries can fail to launch without a message, so export nothing.
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
                                           CUDA_RUNTIME_LIBRARY Shared)
  if(NOT PIXRECO_WITH_CUDA)
    list(FILTER arg_UNPARSED_ARGUMENTS INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${arg_UNPARSED_ARGUMENTS} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

# pixreco_add_test(NAME SOURCE... PLUGIN TARGET [USES TARGET...])
#
# Makes a program that uses ModuleTest on the plugin's modules, and has CTest run it.
function(pixreco_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PLUGIN" "USES")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE pixreco::Framework pixreco::DataFormats pixreco::Conditions ${arg_USES})
  add_dependencies(${name} ${arg_PLUGIN} pixreco::pixreco)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PIXRECO_PLUGIN_PATH=$<TARGET_FILE:${arg_PLUGIN}>)
endfunction()
