# The framework loads what is in lib/pixreco at every start, and what is in its folder on-demand only when needed.
function(pixreco_builtin_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ON_DEMAND" "" "")
  pixreco_add_plugin(pixreco${name}Plugin ${arg_UNPARSED_ARGUMENTS})
  pixreco_unite_cuda_sources(pixreco${name}Plugin)
  target_link_libraries(pixreco${name}Plugin PRIVATE fmt::fmt)
  if(arg_ON_DEMAND)
    pixreco_loaded_library(pixreco${name}Plugin ${name} lib/pixreco/on-demand)
  else()
    pixreco_loaded_library(pixreco${name}Plugin ${name} lib/pixreco)
  endif()
endfunction()

# Highway compiles a source file once for each instruction set, by including it again through the include path.
add_library(pixrecoVectorCode INTERFACE)
target_link_libraries(pixrecoVectorCode INTERFACE hwy::hwy)
target_include_directories(pixrecoVectorCode INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(pixrecoVectorCode INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
# The vector code relies on argument-dependent lookup, which the vector types of Arm's SVE do not give. NEON is used.
target_compile_definitions(pixrecoVectorCode INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

file(GLOB projects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(project IN LISTS projects)
  cmake_path(GET project PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
