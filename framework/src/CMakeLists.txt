# The framework's library is made of layers, one in each folder. A layer may include only the layers below it:
#
#     base <- config <- graph <- histogram <- storage <- job
#                         ^----- batch <- scheduler <-----'

# pixreco_framework_layer(NAME SOURCES ... [CUDA_SOURCES ...] [NO_CUDA_SOURCES ...] [ABOVE LAYER...] [USES TARGET...])
#
# The layer's headers appear as "NAME/..." in an include directory of its own, which only the layers above it get.
function(pixreco_framework_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;NO_CUDA_SOURCES;ABOVE;USES")
  set(target pixrecoFramework_${name})
  if(PIXRECO_WITH_CUDA)
    add_library(${target} OBJECT ${arg_SOURCES} ${arg_CUDA_SOURCES})
  else()
    add_library(${target} OBJECT ${arg_SOURCES} ${arg_NO_CUDA_SOURCES})
  endif()
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)

  set(includes ${PROJECT_BINARY_DIR}/include/layers/${name})
  file(MAKE_DIRECTORY ${includes})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${includes}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${includes} ${PROJECT_BINARY_DIR}/include/Framework)

  list(TRANSFORM arg_ABOVE PREPEND pixrecoFramework_)
  target_link_libraries(${target} PUBLIC ${arg_ABOVE} pixreco::Algorithm pixreco::Io pixreco::Table fmt::fmt
                                  PRIVATE ${arg_USES})
  target_sources(pixrecoFramework PRIVATE $<TARGET_OBJECTS:${target}>)
  target_link_libraries(pixrecoFramework PRIVATE ${arg_USES})
endfunction()

foreach(layer base config graph histogram storage batch scheduler job)
  add_subdirectory(${layer})
endforeach()
