cmake_minimum_required(VERSION 3.25)
project(pixrecoReleased LANGUAGES CXX)
find_package(pixreco REQUIRED)
enable_testing()

add_subdirectory(examples)

# The template's placeholder is a valid name, and its .cu file has all the code of its .cc file.
pixreco_add_plugin(MODULE_NAME examples/template/MODULE_NAME.cu)
pixreco_add_test(MODULE_NAMETest examples/template/test.cc PLUGIN MODULE_NAME)

pixreco_add_plugin(Old OldFormat.cc OldNames.cu USES pixreco::RawToCluster pixreco::RecHits)
