set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Everyone who includes our headers needs these flags. CPU and GPU agree to the bit only without fused
# multiply-adds, which GCC makes even in ISO mode. CMake 3.25 does not know C++20 for nvcc, hence the bare flag.
add_library(pixrecoFlags INTERFACE)
add_library(pixreco::Flags ALIAS pixrecoFlags)
set_target_properties(pixrecoFlags PROPERTIES EXPORT_NAME Flags)
target_compile_features(pixrecoFlags INTERFACE cxx_std_20)
target_compile_options(pixrecoFlags INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
  $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20 --fmad=false --extended-lambda --expt-relaxed-constexpr
                             -Xcompiler=-ffp-contract=off>)
target_compile_definitions(pixrecoFlags INTERFACE PIXRECO_WITH_CUDA=$<BOOL:${PIXRECO_WITH_CUDA}>)
# Conda's compiler finds its environment's libraries unasked, so CMake takes them for the system's. The loader does not.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compilerFolder)
cmake_path(GET compilerFolder PARENT_PATH compilerPrefix)
if(EXISTS ${compilerPrefix}/conda-meta)
  target_link_options(pixrecoFlags INTERFACE LINKER:-rpath,${compilerPrefix}/lib)
endif()
install(TARGETS pixrecoFlags EXPORT pixreco)

# Nothing reads errno or the floating-point flags. Saying so changes no result and lets loops vectorise.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
# This lets a library inline its own functions, and call another's directly. It matters where events are tiny.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition;-fno-plt>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # This warning takes every span for an owner.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>
                      $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-dangling-reference>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # When it optimises, GCC 12 sees overlapping copies in correct uses of std::string (its bug 105329).
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Clang 19 warns of a deprecated call inside GCC 12's std::stable_sort. A build with GCC still checks our own calls.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-deprecated-declarations>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In a unity build, GCC takes every source file for a header, and objects to its use of unnamed namespaces.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-pass-failed>) # A loop that it does not vectorise is still right.
endif()
if(PIXRECO_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
if(PIXRECO_SANITIZE)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${PIXRECO_SANITIZE}> $<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize-recover=all>)
  add_link_options(-fsanitize=${PIXRECO_SANITIZE})
endif()
